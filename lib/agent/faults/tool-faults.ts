import type { Fault } from "@/lib/domain/fault";
import type { Json } from "@/lib/domain/json";
import type { ToolSpec } from "@/lib/domain/tool";
import { isObject } from "@/lib/utils/json";
import type { AbortScope } from "../abort-scope";
import type { Call } from "../call";
import { sleep } from "../clock";
import type { CallEnding } from "../ending";
import { failureOf, timedOut } from "../guards/tool-errors";
import type { TurnState } from "../turn";

export const DEFAULT_DELAY_MS = 1_000;

export function injectedError({ kind }: Fault): { status: number; message: string } {
  return kind === "tool-429"
    ? { status: 429, message: "Too many requests." }
    : { status: 500, message: "Internal server error." };
}

/** Runs a handler, and injects the faults that are scheduled for this attempt. */
export async function withToolFaults(
  turn: TurnState,
  { call, tool, scope }: { call: Call; tool: ToolSpec; scope: AbortScope },
  handler: () => Promise<CallEnding>,
): Promise<CallEnding> {
  const pickFault = (...kinds: Fault["kind"][]): Fault | undefined =>
    scope.failure()
      ? undefined
      : turn.faultSchedule.pickFault(kinds, turn.faultSchedule.placeOfAttempt(call.id), tool.id);
  const mark = ({ kind }: Fault, message: string): void =>
    turn.log.emit({ type: "notice", from: "fault", kind, message, callId: call.id });

  const latency = pickFault("latency");
  if (latency) {
    const ms = latency.ms ?? DEFAULT_DELAY_MS;
    mark(latency, `Injected: a delay of ${ms} ms.`);
    await sleep(turn.clock, ms, scope.signal);
  }

  const failure = pickFault("tool-429", "tool-500", "timeout");
  if (failure?.kind === "timeout") {
    const ms = failure.ms ?? DEFAULT_DELAY_MS;
    mark(failure, `Injected: a timeout, after ${ms} ms. The handler did not run.`);
    await sleep(turn.clock, ms, scope.signal);
    return timedOut(tool, ms);
  }
  if (failure) {
    const { status, message } = injectedError(failure);
    mark(failure, `Injected: an error ${status}. The handler did not run.`);
    return failureOf({ status, message });
  }

  const ending = scope.failure() ?? (await handler());
  const damage = ending.outcome === "ok" && pickFault("empty-result", "partial-result");
  if (!damage) return ending;
  const empty = damage.kind === "empty-result";
  mark(
    damage,
    `Injected: the handler ran, and ${empty ? "all" : "half"} of its result was dropped.`,
  );
  return { outcome: "ok", value: firstShareOf(ending.value, empty ? 0 : 0.5) };
}

/** The start of a result: `share` is the part of it to keep, from 0 to 1. */
export function firstShareOf(value: Json, share: number): Json {
  const opening = (length: number): number => Math.floor(length * share);
  if (typeof value === "string" || Array.isArray(value))
    return value.slice(0, opening(value.length));
  if (!isObject(value)) return null;
  const fields = Object.entries(value);
  const [lone] = fields;
  if (share > 0 && lone && fields.length === 1) return { [lone[0]]: firstShareOf(lone[1], share) };
  return Object.fromEntries(fields.slice(0, opening(fields.length)));
}
