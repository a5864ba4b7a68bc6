import { TIME_LIMIT_REACHED } from "@/lib/trace/ending";
import { plural } from "@/lib/utils/phrases";
import type { Call } from "../call";
import type { Failure } from "../ending";
import type { RunEnd, Turn } from "../turn";

/** Cuts the turn short when it is stopped or out of time. Returns the function that stops watching. */
export function watchForEnd(turn: Turn): () => void {
  const { signal, scope, clock } = turn;
  const { runMs } = turn.guards.limits;

  function halt(end: RunEnd, failure: Failure): void {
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

export function limitBeforeStep(turn: Turn, step: number): RunEnd | undefined {
  const { steps, costUsd } = turn.guards.limits;
  if (step > steps) {
    return { status: "limit", reason: `The run reached its limit of ${plural(steps, "step")}.` };
  }
  if (costUsd !== undefined && turn.spent.costUsd >= costUsd) {
    return { status: "limit", reason: `The run reached its cost limit of $${costUsd}.` };
  }
  return undefined;
}

/** Counts the call. Past a limit it is refused, and the run ends once the calls under way have. */
export function limitOnCall(turn: Turn, call: Call): Failure | undefined {
  const { calls, depth } = turn.guards.limits;
  let reason: string;
  if (++turn.spent.calls > calls) reason = `The run reached its limit of ${plural(calls, "call")}.`;
  else if (call.callers.length >= depth) reason = `Calls nested past the depth limit of ${depth}.`;
  else return undefined;

  turn.end ??= { status: "limit", reason };
  return { outcome: "over-limit", message: reason };
}
