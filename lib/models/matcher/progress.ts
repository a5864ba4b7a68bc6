import type { ToolSpec } from "@/lib/domain/tool";
import { canonicalJson } from "@/lib/utils/json";
import { callsFor, type PlannedCall } from "./plan-calls";
import { argumentsOf, type Exchange, failureField, issuesOf, type Turn } from "./read-turn";

export type Progress = {
  /** Second tries first, then calls not yet made. */
  due: PlannedCall[];
  /** The last try of each call that was made. */
  settled: (Exchange & { planned?: PlannedCall })[];
};

type Slot = { planned?: PlannedCall; tries: Exchange[] };

/** Failures that lie in how the call was written. A tool's own error is not for a model to retry. */
const MISWRITTEN = ["unknown-tool", "malformed-json", "truncated", "invalid-arguments"];
const MOST_TRIES = 3;

/**
 * Lays the turn's calls against the plan. They are matched by position,
 * because an injected fault may have changed both name and arguments.
 */
export function progressOf(plan: PlannedCall[], turn: Turn, tools: ToolSpec[]): Progress {
  const slots: Slot[] = plan.map((planned) => ({ planned, tries: [] }));
  for (const step of turn.steps) {
    const open = slots.filter(isDue);
    step.forEach((exchange, at) => {
      const slot = open[at] ?? { tries: [] };
      if (!open[at]) slots.push(slot);
      slot.tries.push(exchange);
      // A forced choice, since lifted, may have called a tool that is not in this plan.
      const called = tools.find(({ name }) => name === exchange.call.name);
      if (called && called !== slot.planned?.tool)
        slot.planned = callsFor(called, turn.question, turn)[0];
    });
  }
  return {
    due: slots
      .filter(isDue)
      .flatMap(({ planned, tries }) => (planned ? [nextTry(planned, tries)] : [])),
    settled: slots.flatMap(({ planned, tries }) =>
      tries.slice(-1).map((exchange) => ({ ...exchange, planned })),
    ),
  };
}

function isDue({ planned, tries }: Slot): boolean {
  const last = tries.at(-1);
  if (!planned || !last) return Boolean(planned);
  if (tries.length >= MOST_TRIES || !MISWRITTEN.includes(outcomeOf(last))) return false;
  const next = canonicalJson(nextTry(planned, tries).arguments);
  const refusals = tries.filter((tried) => isOwnRefusal(tried, next)).length;
  // Without the missing value, the same call could only be refused again.
  return refusals < (planned.missing.length > 0 ? 1 : 2);
}

/** The same call again, without any optional argument that was refused as it wrote it. */
function nextTry(planned: PlannedCall, tries: Exchange[]): PlannedCall {
  const last = tries.at(-1);
  if (!last) return planned;
  const written = canonicalJson(planned.arguments);
  const refused = tries.filter((tried) => isOwnRefusal(tried, written)).flatMap(refusedNames);
  const { required } = planned.tool.inputSchema;
  const kept = Object.entries(planned.arguments).filter(
    ([name]) => !refused.includes(name) || (Array.isArray(required) && required.includes(name)),
  );
  return {
    ...planned,
    arguments: Object.fromEntries(kept),
    reason: `${planned.tool.name}: another try, after ${outcomeOf(last)}.`,
  };
}

function isOwnRefusal(tried: Exchange, written: string): boolean {
  return (
    outcomeOf(tried) === "invalid-arguments" && canonicalJson(argumentsOf(tried.call)) === written
  );
}

function refusedNames({ result }: Exchange): string[] {
  return issuesOf(result).flatMap(({ path }) => String(path).split(/[.[]/, 1));
}

function outcomeOf({ result }: Exchange): string {
  return String(failureField(result, "error") ?? "");
}
