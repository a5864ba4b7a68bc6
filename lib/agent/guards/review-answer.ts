import type { AssistantPart } from "@/lib/domain/message";
import { describedCall } from "@/lib/trace/described-call";
import { noteGuard, type Turn } from "../turn";

const NUDGE =
  "You described a tool call but did not make it. Make the call now, or give your final answer if none is needed.";

/** Flags a reply without calls that is no real answer. Returns what to tell the model, if anything. */
export function reviewAnswer(turn: Turn, step: number, parts: AssistantPart[]): string | undefined {
  const text = parts.map((part) => (part.type === "text" ? part.text : "")).join("");
  if (text.trim() === "") {
    noteGuard(turn, { step }, "empty-answer", "The model ended its turn with no text and no call.");
    return undefined;
  }
  if (turn.offered.length === 0 || turn.setup.model.toolChoice === "none") return undefined;

  const described = describedCall(
    text,
    turn.offered.map(({ name }) => name),
  );
  if (!described) return undefined;
  const call = described.tool ? `a call to ${described.tool}` : "a call";
  if (described.kind === "leaked") {
    const message = `The reply holds ${call} as text, which was not run. Check the server's tool parser and chat template.`;
    turn.log.emit({ type: "notice", from: "quirk", kind: "call-as-text", message, step });
  } else {
    const message = `The model seems to announce ${call} without making it (a guess from its wording).`;
    noteGuard(turn, { step }, "described-call", message);
  }
  return turn.guards.nudge.on ? NUDGE : undefined;
}
