import type { Edit } from "@/lib/domain/edit";
import { parametersOf } from "@/lib/schema/parameters";
import { memoized } from "@/lib/utils/collections";
import { stringifyJson } from "@/lib/utils/json";
import type { Tool } from "./toolset";

/** A sentence for a parameter's description, or for the tool's own if the path is empty. */
type Addition = { path: string[]; sentence: string };

const descriptionsOf = memoized(({ description, inputSchema }: Tool): Map<string, string> => {
  const all = [{ path: [], description }, ...parametersOf(inputSchema)];
  return new Map(all.map((one) => [stringifyJson(one.path), one.description]));
});

/** Undefined if the tool has no such parameter. */
export function descriptionAt(tool: Tool, path: string[]): string | undefined {
  return descriptionsOf(tool).get(stringifyJson(path));
}

export function addToDescriptions(tool: Tool, additions: Addition[]): Edit[] {
  const edits = new Map<string, Extract<Edit, { was: string }>>();
  for (const { path, sentence } of additions) {
    const was = descriptionAt(tool, path) ?? "";
    const key = stringifyJson(path);
    const text = `${closed(edits.get(key)?.text ?? was)} ${closed(sentence)}`.trim();
    const change = { toolId: tool.id, was, text };
    edits.set(
      key,
      path.length === 0
        ? { kind: "describe", ...change }
        : { kind: "describe-parameter", path, ...change },
    );
  }
  return [...edits.values()];
}

function closed(text: string): string {
  return text.trim().replace(/[^.!?]$/, "$&.");
}
