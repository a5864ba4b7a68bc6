import type { Json } from "@/lib/domain/json";
import { canonicalJson, isObject, stringifyJson, valueAt } from "@/lib/utils/json";
import { structuredPart } from "@/lib/utils/mcp";
import type { Call, CallTarget, Sibling } from "../call";
import type { CallFailure } from "../ending";
import { noteGuard, type TurnState } from "../turn";
import { dependencyCycle } from "./cycles";

/** Waits for the calls that this one depends on, and fills in the parameters that come from them. */
export async function fillDependencies(
  turn: TurnState,
  call: Call,
  { tool, input }: CallTarget,
  siblings: Sibling[],
): Promise<CallTarget | CallFailure> {
  const dependencies = tool.settings?.dependsOn;
  if (!turn.guards.chaining.on || !dependencies || !isObject(input)) return { tool, input };
  const circular = dependencyCycle(tool, turn.runnable);
  if (circular) return circular;

  const filled: [string, Json][] = [];
  for (const { parameter, tool: toolId, field } of dependencies) {
    const origin = `${field} in the result of ${turn.runnable.get(toolId)?.name ?? toolId}`;
    const alongside = siblings.filter((sibling) => sibling.toolId === toolId);
    if (alongside.length > 0)
      turn.log.emit({ type: "call-wait", callId: call.id, on: "dependency" });
    const fresh = await Promise.all(alongside.map((sibling) => sibling.ended()));
    const stopped = call.scope.failure();
    if (stopped) return stopped;

    const given = valueAt(input, parameter) ?? null;
    const known = turn.knownResults.filter((result) => result.toolId === toolId);
    const isGiven = (value: Json): boolean => canonicalJson(value) === canonicalJson(given);
    if (known.some(({ value }) => valuesAt(value, field).some(isGiven))) continue;

    // What the model wrote before it had the result is a guess. What it wrote afterwards is never replaced.
    const sources =
      alongside.length > 0
        ? fresh.flatMap((ending) => (ending.outcome === "ok" ? [ending] : []))
        : known.slice(given === null ? -1 : known.length);
    const candidates = new Map(
      sources
        .flatMap(({ value }) => valuesAt(value, field))
        .map((value) => [canonicalJson(value), value]),
    );
    const [only, ...others] = candidates.values();
    if (only === undefined || others.length > 0) {
      const advice =
        only === undefined
          ? "Call that tool first, and use the value that it returns."
          : `Choose one of: ${[...candidates.keys()].slice(0, 10).join(", ")}.`;
      return {
        outcome: "missing-dependency",
        message: `${parameter} must come from ${origin}. ${advice}`,
      };
    }
    const replaced = given === null ? "" : `, in place of ${stringifyJson(given)}`;
    noteGuard(
      turn,
      { callId: call.id },
      "chained",
      `${parameter} is ${stringifyJson(only)}, from ${origin}${replaced}.`,
    );
    filled.push([parameter, only]);
  }
  return { tool, input: { ...input, ...Object.fromEntries(filled) } };
}

/** Follows a dotted path. An array gives a value for each item, unless the path names an index. */
function valuesAt(root: Json, path: string): Json[] {
  const step = (value: Json, key: string): Json[] =>
    Array.isArray(value) && !/^\d+$/.test(key)
      ? value.flatMap((item) => step(item, key))
      : [valueAt(value, key) ?? null];
  return (path.match(/[^.[\]]+/g) ?? [])
    .reduce<Json[]>(
      (values, key) => values.flatMap((value) => step(value, key)),
      [structuredPart(root)],
    )
    .filter((value) => value !== null);
}
