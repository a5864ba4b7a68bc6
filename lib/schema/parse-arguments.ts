import type { Json } from "@/lib/domain/json";
import { LIMITS } from "@/lib/domain/limits";
import type { CallPart } from "@/lib/domain/message";
import { messageOf } from "@/lib/utils/errors";
import { conflictingKey, parseJsonOrThrow, stringifyJson } from "@/lib/utils/json";

type ArgumentsError = {
  outcome: "truncated" | "invalid-arguments" | "malformed-json";
  /** Written for the model. */
  message: string;
};

export const REJECTED_BY_PROVIDER = "The provider rejected this call as malformed";

const STRING = /"[^"\\]*(?:\\.[^"\\]*)*"?/g;

/** Malformed JSON is never repaired or completed, because a wrong guess could do harm. */
export function parseArguments(
  call: Pick<CallPart, "arguments" | "truncated" | "rejected">,
): { value: Json } | ArgumentsError {
  if (call.rejected !== undefined) {
    const message = `${REJECTED_BY_PROVIDER} (${call.rejected}). Make it again, with one valid JSON object that fits the tool's schema.`;
    return { outcome: "malformed-json", message };
  }
  if (call.truncated) {
    const message =
      "The arguments were cut off by the output limit, so the call did not run. Make it again, with shorter arguments.";
    return { outcome: "truncated", message };
  }
  // Several providers send nothing at all for a tool without parameters.
  const text = call.arguments.trim() || "{}";
  const { depth, objects } = countBrackets(text);
  if (depth > LIMITS.nesting) {
    const message = `The arguments nest deeper than the limit of ${LIMITS.nesting} levels.`;
    return { outcome: "invalid-arguments", message };
  }
  try {
    const value = parseJsonOrThrow(text);
    const key = conflictingKey(text, value);
    if (key === undefined) return { value };
    const message = `The arguments give ${stringifyJson(key)} twice, with different values, so the call did not run. Give it once.`;
    return { outcome: "malformed-json", message };
  } catch (error) {
    const message =
      objects > 1
        ? `The arguments are ${objects} JSON objects glued together, so none of them ran. Make a separate call for each.`
        : `The arguments are not valid JSON (${messageOf(error)}). Make the call again with one JSON object.`;
    return { outcome: "malformed-json", message };
  }
}

/** How deep the brackets go, and how many objects close at the top level. */
function countBrackets(text: string): { depth: number; objects: number } {
  let [level, depth, objects] = [0, 0, 0];
  for (const [bracket] of text.replace(STRING, "").matchAll(/[[\]{}]/g)) {
    level += "[{".includes(bracket) ? 1 : -1;
    depth = Math.max(depth, level);
    if (level === 0 && bracket === "}") objects++;
  }
  return { depth, objects };
}
