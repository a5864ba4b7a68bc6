import type { ToolSpec } from "@/lib/domain/tool";
import { requiredOf } from "@/lib/schema/walk";
import { canonicalJson } from "@/lib/utils/json";
import { callsFor, type PlannedCall } from "./plan-calls";
import { argumentsOf, failureField, issuesOf, type MatcherTurn, type PastCall } from "./read-turn";

export type PlanProgress = {
  /** Retries first, then the calls that have not been made yet. */
  pending: PlannedCall[];
  /** The last try of each call that was made. */
  finished: (PastCall & { planned?: PlannedCall })[];
};

type CallAttempts = { planned?: PlannedCall; tries: PastCall[] };

/** Failures caused by how the call was written. A tool's own error is never retried. */
const RETRYABLE_OUTCOMES = ["unknown-tool", "malformed-json", "truncated", "invalid-arguments"];
const MAX_TRIES = 3;

/**
 * Compares the turn's calls with the plan. They are matched by position,
 * because an injected fault may have changed both name and arguments.
 */
export function progressOf(
  plan: PlannedCall[],
  turn: MatcherTurn,
  tools: ToolSpec[],
): PlanProgress {
  const calls: CallAttempts[] = plan.map((planned) => ({ planned, tries: [] }));
  for (const step of turn.steps) {
    const open = calls.filter(isPending);
    step.forEach((past, at) => {
      const attempts = open[at] ?? { tries: [] };
      if (!open[at]) calls.push(attempts);
      attempts.tries.push(past);
      // An earlier forced tool choice may have called a tool that is not in this plan.
      const called = tools.find(({ name }) => name === past.call.name);
      if (called && called !== attempts.planned?.tool)
        attempts.planned = callsFor(called, turn.question, turn)[0];
    });
  }
  return {
    pending: calls
      .filter(isPending)
      .flatMap(({ planned, tries }) => (planned ? [nextTry(planned, tries)] : [])),
    finished: calls.flatMap(({ planned, tries }) =>
      tries.slice(-1).map((past) => ({ ...past, planned })),
    ),
  };
}

function isPending({ planned, tries }: CallAttempts): boolean {
  const last = tries.at(-1);
  if (!planned || !last) return Boolean(planned);
  if (tries.length >= MAX_TRIES || !RETRYABLE_OUTCOMES.includes(outcomeOf(last))) return false;
  const next = canonicalJson(nextTry(planned, tries).arguments);
  const refusals = tries.filter((tried) => wasInvalid(tried, next)).length;
  // While a required value is missing, the same call would only be rejected again.
  return refusals < (planned.missing.length > 0 ? 1 : 2);
}

/** The same call again, without the optional arguments that were rejected. */
function nextTry(planned: PlannedCall, tries: PastCall[]): PlannedCall {
  const last = tries.at(-1);
  if (!last) return planned;
  const written = canonicalJson(planned.arguments);
  const refused = tries.filter((tried) => wasInvalid(tried, written)).flatMap(invalidNames);
  const required = requiredOf(planned.tool.inputSchema);
  const kept = Object.entries(planned.arguments).filter(
    ([name]) => !refused.includes(name) || required.includes(name),
  );
  return {
    ...planned,
    arguments: Object.fromEntries(kept),
    reason: `${planned.tool.name}: another try, after ${outcomeOf(last)}.`,
  };
}

function wasInvalid(tried: PastCall, written: string): boolean {
  return (
    outcomeOf(tried) === "invalid-arguments" && canonicalJson(argumentsOf(tried.call)) === written
  );
}

function invalidNames({ result }: PastCall): string[] {
  return issuesOf(result).flatMap(({ path }) => String(path).split(/[.[]/, 1));
}

function outcomeOf({ result }: PastCall): string {
  return String(failureField(result, "error") ?? "");
}
