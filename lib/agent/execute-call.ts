import type { ToolSpec } from "@/lib/domain/tool";
import { attemptCall, type RunNestedCall } from "./attempt-call";
import type { Call } from "./call";
import { sleep } from "./clock";
import type { CallEnding, CallFailure } from "./ending";
import type { CheckedTarget } from "./guards/check-arguments";
import { cycle } from "./guards/cycles";
import { fallbackFor } from "./guards/fallback";
import { planRetry } from "./guards/plan-retry";
import { effectOf } from "./guards/tool-errors";
import { noteGuard, type TurnState } from "./turn";

/** Runs a valid call: approval, attempts, and then each fallback in turn. */
export async function executeCall(
  turn: TurnState,
  call: Call,
  first: CheckedTarget,
  runNested: RunNestedCall,
): Promise<CallEnding> {
  const tried: ToolSpec[] = [];
  for (let target = first; ; ) {
    tried.push(target.tool);
    const ending =
      (await askApproval(turn, call, target.tool)) ??
      (await attemptWithRetries(turn, call, target, runNested));
    if (ending.outcome === "ok" || !ending.error || call.scope.failure()) return ending;
    if (call.wrote) return afterWrite(turn, call, ending);

    const fallback = await fallbackFor(turn, call, target);
    if (!fallback) return ending;
    if (tried.includes(fallback.tool)) {
      return cycle("The fallbacks", [...tried, fallback.tool], `The last error: ${ending.message}`);
    }
    logRetry(turn, call, ending, "fallback", 0);
    target = fallback;
  }
}

function mayRepeatWrite(turn: TurnState, tool: ToolSpec): boolean {
  if (!turn.options.askBefore?.includes(tool.id)) return false;
  return effectOf(turn, tool) === "write" && turn.toolbox.handlerOf(tool).kind !== "mock";
}

async function askApproval(
  turn: TurnState,
  call: Call,
  tool: ToolSpec,
): Promise<CallFailure | undefined> {
  if (mayRepeatWrite(turn, tool)) {
    const why = `In another run of this question, a call to ${tool.name} may have taken effect. Check that before you let it run again.`;
    noteGuard(turn, { callId: call.id }, "repeat-of-write", why);
  } else if (!tool.settings?.needsApproval) return undefined;
  turn.log.emit({ type: "call-wait", callId: call.id, on: "approval" });
  const allowed = await call.scope.raceWithoutDeadline(turn.approve(call.id, call.scope.signal));
  const message = `The user did not allow this call to ${tool.name}. Do not make it again.`;
  return call.scope.failure() ?? (allowed ? undefined : { outcome: "denied", message });
}

async function attemptWithRetries(
  turn: TurnState,
  call: Call,
  target: CheckedTarget,
  runNested: RunNestedCall,
): Promise<CallEnding> {
  for (let attempt = 1; ; attempt++) {
    const { ending, childFailed } = await attemptCall(turn, call, target, runNested);
    if (ending.outcome === "ok" || ending.errorClass !== "transient") return ending;
    // A failed nested call was already retried. Retrying its caller too would multiply the attempts.
    if (call.wrote || childFailed || call.scope.failure()) return ending;

    const waitMs = planRetry(turn, call, turn.guards.retry, attempt, ending.error?.retryAfterMs);
    if (waitMs === undefined) return ending;
    logRetry(turn, call, ending, "retry", waitMs);
    await sleep(turn.clock, waitMs, call.scope.signal);
  }
}

function afterWrite(turn: TurnState, call: Call, failure: CallFailure): CallFailure {
  if (failure.errorClass === "permanent") return failure;
  const why = "A write may have taken effect, so it was not tried again.";
  noteGuard(turn, { callId: call.id }, "write-not-repeated", why);
  const message = `${failure.message.replace(/(?<=\w)$/, ".")} ${why} Check before you repeat it.`;
  // After a timeout, a broken connection or a 5xx, nobody knows whether the write happened.
  const isUncertain = call.reallyWrote && failure.errorClass === "transient";
  return { ...failure, message, mayHaveTakenEffect: isUncertain || undefined };
}

function logRetry(
  turn: TurnState,
  call: Call,
  { error, message, errorClass = "unknown" }: CallFailure,
  next: "retry" | "fallback",
  waitMs: number,
): void {
  turn.log.emit({
    type: "call-retry",
    callId: call.id,
    error: error ?? { message },
    errorClass,
    waitMs,
    next,
  });
}
