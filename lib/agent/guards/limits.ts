import { TIME_LIMIT_REACHED } from "@/lib/trace/ending";
import { plural } from "@/lib/utils/phrases";
import type { Call } from "../call";
import type { CallFailure } from "../ending";
import type { RunEnd, TurnState } from "../turn";

/** Aborts the turn when the user stops it or its time limit is reached. Returns the function that stops watching. */
export function watchForEnd(turn: TurnState): () => void {
  const { signal, scope, clock } = turn;
  const { runMs } = turn.guards.limits;

  function halt(end: RunEnd, failure: CallFailure): void {
    if (scope.failure()) return;
    turn.end = end;
    scope.abort(failure);
  }
  function onStop(): void {
    const end: RunEnd = signal.reason?.status ? signal.reason : { status: "cancelled" };
    halt(end, {
      outcome: end.status === "cancelled" ? "cancelled" : "interrupted",
      message: "The run was stopped before this call finished.",
    });
  }
  const cancelDeadline = scope.limit(clock, runMs, () => {
    const reason = `${TIME_LIMIT_REACHED} of ${runMs / 1000} s.`;
    halt({ status: "limit", reason }, { outcome: "over-limit", message: reason });
  });

  signal.addEventListener("abort", onStop);
  if (signal.aborted) onStop();
  return () => {
    cancelDeadline();
    signal.removeEventListener("abort", onStop);
  };
}

export function limitBeforeStep(turn: TurnState, step: number): RunEnd | undefined {
  const { steps, costUsd } = turn.guards.limits;
  if (step > steps) {
    return { status: "limit", reason: `The run reached its limit of ${plural(steps, "step")}.` };
  }
  if (costUsd !== undefined && turn.spent.costUsd >= costUsd) {
    return { status: "limit", reason: `The run reached its cost limit of $${costUsd}.` };
  }
  return undefined;
}

/** Counts the call. Over a limit it is refused, and the run ends when its running calls have ended. */
export function limitOnCall(turn: TurnState, call: Call): CallFailure | undefined {
  const { calls, depth } = turn.guards.limits;
  let reason: string;
  if (++turn.spent.calls > calls) reason = `The run reached its limit of ${plural(calls, "call")}.`;
  else if (call.callers.length >= depth) reason = `Calls nested past the depth limit of ${depth}.`;
  else return undefined;

  turn.end ??= { status: "limit", reason };
  return { outcome: "over-limit", message: reason };
}
