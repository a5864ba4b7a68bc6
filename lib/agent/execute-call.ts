import type { ToolSpec } from "@/lib/domain/tool";
import { attemptCall, type RunNestedCall } from "./attempt-call";
import type { Call } from "./call";
import { sleep } from "./clock";
import type { Ending, Failure } from "./ending";
import type { CheckedTarget } from "./guards/check-arguments";
import { cycle } from "./guards/cycles";
import { fallbackFor } from "./guards/fallback";
import { planRetry } from "./guards/plan-retry";
import { effectOf } from "./guards/tool-errors";
import { noteGuard, type Turn } from "./turn";

/** Runs a valid call: approval, attempts, and then each fallback in turn. */
export async function executeCall(
  turn: Turn,
  call: Call,
  first: CheckedTarget,
  runNested: RunNestedCall,
): Promise<Ending> {
  const tried: ToolSpec[] = [];
  for (let target = first; ; ) {
    tried.push(target.tool);
    const ending =
      (await askApproval(turn, call, target.tool)) ??
      (await retrying(turn, call, target, runNested));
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

function mayRepeatWrite(turn: Turn, tool: ToolSpec): boolean {
  if (!turn.options.askBefore?.includes(tool.id)) return false;
  return effectOf(turn, tool) === "write" && turn.toolbox.handlerOf(tool).kind !== "mock";
}

async function askApproval(turn: Turn, call: Call, tool: ToolSpec): Promise<Failure | undefined> {
  if (mayRepeatWrite(turn, tool)) {
    const why = `In another run of this question, a call to ${tool.name} may have taken effect. Check that before you let it run again.`;
    noteGuard(turn, { callId: call.id }, "repeat-of-write", why);
  } else if (!tool.settings?.needsApproval) return undefined;
  turn.log.emit({ type: "call-wait", callId: call.id, on: "approval" });
  const allowed = await call.scope.patiently(turn.approve(call.id, call.scope.signal));
  const message = `The user did not allow this call to ${tool.name}. Do not make it again.`;
  return call.scope.failure() ?? (allowed ? undefined : { outcome: "denied", message });
}

async function retrying(
  turn: Turn,
  call: Call,
  target: CheckedTarget,
  runNested: RunNestedCall,
): Promise<Ending> {
  for (let attempt = 1; ; attempt++) {
    const { ending, childFailed } = await attemptCall(turn, call, target, runNested);
    if (ending.outcome === "ok" || ending.errorClass !== "transient") return ending;
    // A failed child has had its own retries; more here would multiply them.
    if (call.wrote || childFailed || call.scope.failure()) return ending;

    const waitMs = planRetry(turn, call, turn.guards.retry, attempt, ending.error?.retryAfterMs);
    if (waitMs === undefined) return ending;
    logRetry(turn, call, ending, "retry", waitMs);
    await sleep(turn.clock, waitMs, call.scope.signal);
  }
}

function afterWrite(turn: Turn, call: Call, failure: Failure): Failure {
  if (failure.errorClass === "permanent") return failure;
  const why = "A write may have taken effect, so it was not tried again.";
  noteGuard(turn, { callId: call.id }, "write-not-repeated", why);
  const message = `${failure.message} ${why} Check before you repeat it.`;
  // A handler's own error is an answer. A timeout, a cut connection or a 5xx leaves the outcome open.
  const isUncertain = call.reallyWrote && failure.errorClass === "transient";
  return { ...failure, message, mayHaveTakenEffect: isUncertain || undefined };
}

function logRetry(
  turn: Turn,
  call: Call,
  { error, message, errorClass = "unknown" }: Failure,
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
