import type { AssistantPart } from "@/lib/domain/message";
import { describedCallNotice } from "@/lib/trace/described-call";
import { textOf } from "@/lib/trace/summary";
import { noteGuard, type TurnState } from "../turn";

const NUDGE =
  "You described a tool call but did not make it. Make the call now, or give your final answer if none is needed.";

/** Flags a reply without calls that is no real answer. Returns what to tell the model, if anything. */
export function reviewAnswer(
  turn: TurnState,
  step: number,
  parts: AssistantPart[],
): string | undefined {
  const text = textOf(parts, "text");
  if (text.trim() === "") {
    noteGuard(turn, { step }, "empty-answer", "The model ended its turn with no text and no call.");
    return undefined;
  }
  if (turn.offered.length === 0 || turn.setup.model.toolChoice === "none") return undefined;

  const notice = describedCallNotice(
    text,
    turn.offered.map(({ name }) => name),
  );
  if (!notice) return undefined;
  turn.log.emit({ type: "notice", step, ...notice });
  return turn.guards.nudge.on ? NUDGE : undefined;
}
