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
  const mayCall = turn.offered.length > 0 && turn.setup.model.toolChoice !== "none";
  const names = turn.offered.map(({ name }) => name);
  const notice = mayCall && describedCallNotice(parts, names);
  if (notice) {
    turn.log.emit({ type: "notice", step, ...notice });
    return turn.guards.nudge.on ? NUDGE : undefined;
  }
  if (textOf(parts, "text").trim() === "") {
    noteGuard(turn, { step }, "empty-answer", "The model ended its turn with no text and no call.");
  }
  return undefined;
}
