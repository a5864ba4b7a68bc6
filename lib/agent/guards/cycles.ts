import type { ToolSpec } from "@/lib/domain/tool";
import { canonicalJson } from "@/lib/utils/json";
import { type Call, targetOf } from "../call";
import type { CallFailure } from "../ending";

export function cycle(subject: string, path: ToolSpec[], detail = ""): CallFailure {
  const names = path.map(({ name }) => name).join(" → ");
  return {
    outcome: "cycle",
    message: `${subject} form a cycle: ${names}. ${detail}`.trim(),
  };
}

/**
 * A tool may call itself with new arguments, as deep as the limit allows. Any other call back to one of
 * its callers is a cycle.
 */
export function nestedCycle(call: Call): CallFailure | undefined {
  const target = targetOf(call);
  if (!target) return undefined;
  const recursing = call.callers.at(-1)?.tool.id === target.tool.id;
  const start = call.callers.findIndex(
    ({ tool, input }) =>
      tool.id === target.tool.id &&
      (!recursing || canonicalJson(input) === canonicalJson(target.input)),
  );
  if (start < 0) return undefined;
  return cycle(
    "The calls",
    [...call.callers.slice(start), target].map(({ tool }) => tool),
  );
}

/** A path of declared dependencies that leads from the tool back to itself. */
export function dependencyCycle(
  start: ToolSpec,
  tools: ReadonlyMap<string, ToolSpec>,
): CallFailure | undefined {
  const seen = new Set<string>();
  function search(path: ToolSpec[], from: ToolSpec): ToolSpec[] | undefined {
    for (const dependency of from.settings?.dependsOn ?? []) {
      const next = tools.get(dependency.tool);
      if (!next || seen.has(next.id)) continue;
      seen.add(next.id);
      const found = next.id === start.id ? [...path, next] : search([...path, next], next);
      if (found) return found;
    }
    return undefined;
  }
  const path = search([start], start);
  return path && cycle("The dependencies", path);
}
