import type { Json } from "@/lib/domain/json";
import type { HandlerReply } from "@/lib/domain/toolbox";
import { type AbortScope, createAbortScope } from "./abort-scope";
import type { Call } from "./call";
import type { CallEnding, CallFailure } from "./ending";
import { withToolFaults } from "./faults/tool-faults";
import type { CheckedTarget } from "./guards/check-arguments";
import { effectOf, failureOf, timedOut, tookNoEffect } from "./guards/tool-errors";
import { startNestedCall } from "./start-call";
import type { TurnState } from "./turn";

/** Takes a call that a handler makes through all the guards, as a call by the model is taken. */
export type RunNestedCall = (call: Call) => Promise<{ ending: CallEnding }>;

const CALLER_ENDED: CallFailure = {
  outcome: "cancelled",
  message: "The calling tool had already ended.",
};

/** Runs a handler once, in a slot and under its timeout. Every call that it makes ends before this does. */
export async function attemptCall(
  turn: TurnState,
  call: Call,
  target: CheckedTarget,
  runNested: RunNestedCall,
): Promise<{ ending: CallEnding; childFailed?: boolean }> {
  const { log, toolbox, guards } = turn;
  const { tool, input } = target;
  const callId = call.id;
  const scope = createAbortScope(call.scope);
  const slot = turn.slots.holder(scope);
  const children: Promise<CallEnding>[] = [];
  let cancelTimeout = (): void => {};

  async function callTool(toolId: string, childInput: Json): Promise<HandlerReply> {
    const late = scope.failure();
    if (late) return replyOf(late);
    const child = startNestedCall(
      turn,
      { parent: call, caller: target, scope },
      toolId,
      childInput,
    );
    const ended = runNested(child).then(({ ending }) => {
      call.wrote ||= child.wrote;
      call.reallyWrote ||= child.reallyWrote;
      return ending;
    });
    children.push(ended);
    return replyOf(await slot.releasedDuring(ended));
  }

  async function run(): Promise<CallEnding> {
    await slot.take(() => log.emit({ type: "call-wait", callId, on: "slot" }));
    const queuedTooLong = scope.failure();
    if (queuedTooLong) return queuedTooLong;

    const handler = toolbox.handlerOf(tool).kind;
    log.emit({ type: "call-attempt", callId, toolId: tool.id, handler, arguments: input });
    const isWrite = effectOf(turn, tool) === "write";
    // After a crash, the log must show every write that may have run.
    if (isWrite) await scope.race(log.flush());
    const stopped = scope.failure();
    if (stopped) return stopped;

    const timeoutMs = tool.settings?.timeoutMs ?? guards.timeout.ms;
    if (guards.timeout.on) {
      cancelTimeout = scope.limit(turn.clock, timeoutMs, () =>
        scope.abort(timedOut(tool, timeoutMs)),
      );
    }
    let handlerRan = false;
    const ending = await scope.race(
      withToolFaults(turn, { call, tool, scope }, async () => {
        if (handler === "manual") return askForResult(turn, callId, scope);
        call.ran = true;
        handlerRan = handler !== "mock";
        const reply = await toolbox.execute(tool, input, {
          callId,
          signal: scope.signal,
          callTool,
          onLog: (level, text) =>
            scope.failure() ?? log.emit({ type: "call-log", callId, level, text }),
          onNotice: (notice) => scope.failure() ?? log.emit({ type: "notice", callId, ...notice }),
        });
        return endingOf(reply);
      }),
    );
    // If a nested call got the 429, the calling tool may still have written something before that.
    const wrote = isWrite && (children.length > 0 || !tookNoEffect(ending));
    call.wrote ||= wrote;
    call.reallyWrote ||= wrote && handlerRan;
    return ending;
  }

  const ending = await run().finally(() => {
    cancelTimeout();
    scope.abort(CALLER_ENDED);
  });
  const failures = (await Promise.all(children)).filter((child) => child.outcome !== "ok");
  return { ending: inheritedFailure(ending, failures) ?? ending, childFailed: failures.length > 0 };
}

async function askForResult(
  turn: TurnState,
  callId: string,
  scope: AbortScope,
): Promise<CallEnding> {
  if (!turn.askForResult) {
    return failureOf({
      message: "This tool is answered by hand, and nobody is here to answer it.",
    });
  }
  turn.log.emit({ type: "call-wait", callId, on: "result" });
  return scope.raceWithoutDeadline(turn.askForResult(callId, scope.signal).then(endingOf));
}

function endingOf(reply: HandlerReply): CallEnding {
  return reply.ok ? { outcome: "ok", value: reply.value } : failureOf(reply.error);
}

/** A cycle or a limit that the handler did not catch is the caller's outcome too. */
function inheritedFailure(ending: CallEnding, failures: CallFailure[]): CallFailure | undefined {
  if (ending.outcome !== "tool-error") return undefined;
  return failures.find(
    ({ outcome }) => outcome === ending.error?.code && ["cycle", "over-limit"].includes(outcome),
  );
}

function replyOf(ending: CallEnding): HandlerReply {
  if (ending.outcome === "ok") return { ok: true, value: ending.value };
  const { outcome, message, error } = ending;
  return { ok: false, error: { ...error, message, code: error?.code ?? outcome } };
}
