import type { CallPart, CallResult } from "@/lib/domain/message";
import { type Sibling, targetOf } from "./call";
import { type CallEnding, contentOf } from "./ending";
import { runCall } from "./run-call";
import { startModelCall } from "./start-call";
import type { TurnState } from "./turn";

/** Runs the calls of a step, together or one by one, and gives exactly one result for each, in call order. */
export async function runCalls(
  turn: TurnState,
  step: number,
  parts: CallPart[],
): Promise<CallResult[]> {
  const entries = parts.map((part, index) => {
    const call = startModelCall(turn, step, index, part);
    let running: ReturnType<typeof runCall> | undefined;
    // A call starts when its result is first needed, so dependent calls run in the right order.
    const run = (): ReturnType<typeof runCall> => {
      running ??= runCall(turn, call, siblings);
      return running;
    };
    return { call, run };
  });
  const siblings: Sibling[] = entries.flatMap(({ call, run }) => {
    const toolId = targetOf(call)?.tool.id;
    return toolId === undefined
      ? []
      : { toolId, ended: async (): Promise<CallEnding> => (await run()).ending };
  });

  if (!turn.guards.parallel.on) {
    for (const { call } of entries.slice(1)) {
      turn.log.emit({ type: "call-wait", callId: call.id, on: "slot" });
    }
    for (const { run } of entries) await run();
  }
  const ended = await Promise.all(
    entries.map(async ({ call, run }) => ({ call, ...(await run()) })),
  );

  turn.repeats.record(ended);
  return ended.map(({ call, ending, sent }) => ({
    callId: call.id,
    name: call.name,
    isError: ending.outcome !== "ok",
    content: sent ?? contentOf(ending),
  }));
}
