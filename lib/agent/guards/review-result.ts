import type { Json } from "@/lib/domain/json";
import type { ToolSpec } from "@/lib/domain/tool";
import { isEmptyResult } from "@/lib/trace/empty-result";
import { asText } from "@/lib/utils/json";
import type { Call } from "../call";
import { noteGuard, type TurnState } from "../turn";

/** Flags a result that a model could build a wrong answer on. */
export async function reviewResult(
  turn: TurnState,
  call: Call,
  tool: ToolSpec,
  value: Json,
): Promise<void> {
  if (!turn.guards.resultChecks.on) return;
  const about = { callId: call.id };
  if (isEmptyResult(value)) {
    noteGuard(turn, about, "empty-result", "The result is empty. Check that the answer says so.");
  }
  if (!tool.outputSchema) return;
  const issues = await call.scope.race(turn.toolbox.validateOutput(tool, value));
  if (Array.isArray(issues) && issues.length > 0) {
    const first = issues.slice(0, 3).map(({ message }) => message);
    noteGuard(
      turn,
      about,
      "invalid-result",
      `The result fails its output schema. ${first.join(" ")}`,
    );
  }
}

/** What the model gets in place of an oversized result. */
export function truncateForModel(turn: TurnState, call: Call, result: Json): string | undefined {
  const { on, characters } = turn.guards.resultSize;
  const text = on ? asText(result) : "";
  if (text.length <= characters) return undefined;

  const share = `${characters.toLocaleString("en")} of ${text.length.toLocaleString("en")} characters`;
  noteGuard(turn, { callId: call.id }, "result-cut", `The model got the first ${share}.`);
  // Providers refuse half of a surrogate pair.
  const opening = text.slice(0, characters).replace(/[\uD800-\uDBFF]$/, "");
  return `${opening}\n[Cut: these are the first ${share}. Narrow the request to see the rest.]`;
}
