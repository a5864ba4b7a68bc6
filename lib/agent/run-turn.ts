import type { Message } from "@/lib/domain/message";
import { messageOf } from "@/lib/utils/errors";
import { limitBeforeStep, watchForEnd } from "./guards/limits";
import { reviewAnswer } from "./guards/review-answer";
import { runCalls } from "./run-calls";
import { takeStep } from "./take-step";
import { openTurn, type RunEnd, type TurnInput, type TurnState } from "./turn";

const MAX_REJECTED_IN_A_ROW = 3;

/** Runs one turn of a conversation, from the user's message to `run-end`. It never rejects. */
export async function runTurn(input: TurnInput): Promise<void> {
  const turn = openTurn(input);
  const stopWatching = watchForEnd(turn);
  const end = await loop(turn).catch(
    (error: unknown): RunEnd => ({ status: "failed", reason: messageOf(error) }),
  );
  stopWatching();
  turn.log.emit({ type: "run-end", ...end });
}

async function loop(turn: TurnState): Promise<RunEnd> {
  const messages: Message[] = [...turn.history];
  const say = (text: string, by: "user" | "guard"): void => {
    turn.log.emit({ type: "user-message", text, by });
    messages.push({ role: "user", text });
  };
  if (turn.prompt !== undefined) say(turn.prompt, "user");

  let nudged = false;
  let rejectedInARow = 0;
  for (let step = 1; ; step++) {
    const end = turn.end ?? limitBeforeStep(turn, step);
    if (end) return end;

    const { parts, error } = await takeStep(turn, step, messages);
    if (turn.end) return turn.end;
    if (error) {
      // A reply that never ends counts as a failure of the model, not as an outage of the provider.
      return { status: error.kind === "endless-reply" ? "limit" : "failed", reason: error.message };
    }
    if (parts.length > 0) messages.push({ role: "assistant", parts });

    const calls = parts.filter((part) => part.type === "call");
    const nudge = calls.length === 0 && reviewAnswer(turn, step, parts);
    // A search for more tools does not count as the first step, because no tool has been chosen yet.
    const onlySearches =
      calls.length > 0 && calls.every(({ name }) => name === turn.shortlist?.searchTool.name);
    if (turn.options.firstStep && !onlySearches) return { status: "completed" };

    // The calls decide whether to go on: many servers finish with "stop" after making one.
    if (calls.length > 0) {
      messages.push({ role: "tool", results: await runCalls(turn, step, calls) });
      rejectedInARow = calls.some(({ rejected }) => rejected !== undefined)
        ? rejectedInARow + 1
        : 0;
      if (rejectedInARow === MAX_REJECTED_IN_A_ROW) {
        const reason = `The provider rejected the model's call as malformed ${rejectedInARow} times in a row.`;
        turn.end ??= { status: "limit", reason };
      }
    } else if (nudge && !nudged) {
      nudged = true;
      say(nudge, "guard");
    } else {
      return { status: "completed" };
    }
  }
}
