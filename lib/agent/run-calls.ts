import type { CallPart, CallResult } from "@/lib/domain/message";
import { type Sibling, targetOf } from "./call";
import { contentOf, type Ending } from "./ending";
import { runCall } from "./run-call";
import { startModelCall } from "./start-call";
import type { Turn } from "./turn";

/** Runs the calls of a step, together or one by one, and gives exactly one result for each, in call order. */
export async function runCalls(turn: Turn, step: number, parts: CallPart[]): Promise<CallResult[]> {
  const entries = parts.map((part, index) => {
    const call = startModelCall(turn, step, index, part);
    let running: ReturnType<typeof runCall> | undefined;
    // Whoever needs a call first starts it, which is all the ordering that chaining takes.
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
      : { toolId, ended: async (): Promise<Ending> => (await run()).ending };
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
