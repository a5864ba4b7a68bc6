import type { EventOf } from "@/lib/domain/event";
import type { Json } from "@/lib/domain/json";
import { MAY_HAVE_TAKEN_EFFECT } from "@/lib/trace/history";
import { messageOf } from "@/lib/utils/errors";
import { type Call, type Sibling, targetOf } from "./call";
import { type CallEnding, type CallFailure, contentOf } from "./ending";
import { executeCall } from "./execute-call";
import { throughCache } from "./guards/cache";
import { fillDependencies } from "./guards/chaining";
import { checkArguments } from "./guards/check-arguments";
import { nestedCycle } from "./guards/cycles";
import { limitOnCall } from "./guards/limits";
import { reviewResult, truncateForModel } from "./guards/review-result";
import { refusedByChoice } from "./guards/tool-choice";
import type { TurnState } from "./turn";

/** Takes a started call through every guard to its one `call-end`. `sent` replaces a result that was cut. */
export async function runCall(
  turn: TurnState,
  call: Call,
  siblings: Sibling[] = [],
): Promise<{ ending: CallEnding; sent?: Json }> {
  const decided = await applyGuardsAndExecute(turn, call, siblings).catch(
    (error: unknown): CallEnding => ({ outcome: "tool-error", message: messageOf(error) }),
  );
  const ending = decided === call.scope.failure() ? withProgressNote(call, decided) : decided;
  const toolId = targetOf(call)?.tool.id;
  if (ending.outcome === "ok" && toolId !== undefined) {
    turn.knownResults.push({ toolId, value: ending.value });
  }

  const result = contentOf(ending);
  const sent = call.callers.length === 0 ? truncateForModel(turn, call, result) : undefined;
  const { outcome } = ending;
  const details = ending.outcome === "ok" ? {} : eventFieldsOf(ending);
  turn.log.emit({ type: "call-end", callId: call.id, outcome, result, sent, ...details });
  return { ending, sent };
}

/** The message and the suggested names are already in the result. */
function eventFieldsOf({
  message: _,
  didYouMean: __,
  ...fields
}: CallFailure): Partial<EventOf<"call-end">> {
  return fields;
}

/** For a call that was aborted, adds to the message whether its handler had started. */
function withProgressNote({ reallyWrote, ran }: Call, failure: CallFailure): CallFailure {
  if (reallyWrote) {
    const message = `${failure.message} ${MAY_HAVE_TAKEN_EFFECT}`;
    return { ...failure, message, mayHaveTakenEffect: true };
  }
  return ran ? failure : { ...failure, message: `${failure.message} It did not run.` };
}

async function applyGuardsAndExecute(
  turn: TurnState,
  call: Call,
  siblings: Sibling[],
): Promise<CallEnding> {
  const refusal =
    call.scope.failure() ??
    nestedCycle(call) ??
    limitOnCall(turn, call) ??
    refusedByChoice(turn) ??
    turn.repeats.refusal(call);
  if (refusal) return refusal;
  if ("outcome" in call.target) return call.target;

  const chained = await fillDependencies(turn, call, call.target, siblings);
  if ("outcome" in chained) return chained;

  const target = await checkArguments(turn, call, chained);
  if ("outcome" in target) return target;
  if (target.tool === turn.shortlist?.searchTool) {
    return call.scope.race(turn.shortlist.search(target.input));
  }

  const ending = await throughCache(turn, call, target, () =>
    executeCall(turn, call, target, (child) => runCall(turn, child)),
  );
  if (ending.outcome === "ok") await reviewResult(turn, call, target.tool, ending.value);
  return ending;
}
