import type { Fault } from "@/lib/domain/fault";
import type { Json } from "@/lib/domain/json";
import type { ToolSpec } from "@/lib/domain/tool";
import { isObject } from "@/lib/utils/json";
import type { Call } from "../call";
import { sleep } from "../clock";
import type { Ending } from "../ending";
import { failureOf, timedOut } from "../guards/tool-errors";
import type { Scope } from "../scope";
import type { Turn } from "../turn";

const DEFAULT_MS = 1_000;

/** Runs a handler behind whichever injected faults strike this attempt. */
export async function withToolFaults(
  turn: Turn,
  { call, tool, scope }: { call: Call; tool: ToolSpec; scope: Scope },
  handler: () => Promise<Ending>,
): Promise<Ending> {
  const roll = (...kinds: Fault["kind"][]): Fault | undefined =>
    scope.failure() ? undefined : turn.dice.roll(kinds, turn.dice.placeOfAttempt(call.id), tool.id);
  const mark = ({ kind }: Fault, message: string): void =>
    turn.log.emit({ type: "notice", from: "fault", kind, message, callId: call.id });

  const latency = roll("latency");
  if (latency) {
    const ms = latency.ms ?? DEFAULT_MS;
    mark(latency, `Injected: a delay of ${ms} ms.`);
    await sleep(turn.clock, ms, scope.signal);
  }

  const failure = roll("tool-429", "tool-500", "timeout");
  if (failure?.kind === "timeout") {
    const ms = failure.ms ?? DEFAULT_MS;
    mark(failure, `Injected: a timeout, after ${ms} ms. The handler did not run.`);
    await sleep(turn.clock, ms, scope.signal);
    return timedOut(tool, ms);
  }
  if (failure) {
    const [status, message] =
      failure.kind === "tool-429" ? [429, "Too many requests."] : [500, "Internal server error."];
    mark(failure, `Injected: an error ${status}. The handler did not run.`);
    return failureOf({ status, message });
  }

  const ending = scope.failure() ?? (await handler());
  const damage = ending.outcome === "ok" && roll("empty-result", "partial-result");
  if (!damage) return ending;
  const empty = damage.kind === "empty-result";
  mark(
    damage,
    `Injected: the handler ran, and ${empty ? "all" : "half"} of its result was dropped.`,
  );
  return { outcome: "ok", value: keep(ending.value, empty ? 0 : 0.5) };
}

function keep(value: Json, share: number): Json {
  const opening = (length: number): number => Math.floor(length * share);
  if (typeof value === "string" || Array.isArray(value))
    return value.slice(0, opening(value.length));
  if (!isObject(value)) return null;
  const fields = Object.entries(value);
  const [lone] = fields;
  if (share > 0 && lone && fields.length === 1) return { [lone[0]]: keep(lone[1], share) };
  return Object.fromEntries(fields.slice(0, opening(fields.length)));
}
