// The one meaning of "pass", "fixed" and "regressed". Every screen, command and gate counts by it.

import { trackCalls } from "./call-tracker";
import type { RunEvent } from "./event";
import type { CaseChange, CaseOutcome, Grade, TrialOutcome } from "./experiment-results";

export type JudgedTrial = Pick<
  Grade,
  "firstTry" | "failure" | "outage" | "standIns" | "cutShort" | "withheld" | "unchecked" | "judged"
>;
/** The trials of one case in one arm, by repeat. One that has not run is `undefined`. */
export type Repeats = (JudgedTrial | undefined)[];

export function trialOutcome(grade: JudgedTrial): TrialOutcome {
  const { outage, failure, standIns, cutShort, unchecked } = grade;
  if (outage) return "outage";
  if (failure) return "failed";
  return standIns || cutShort || unchecked ? "unmeasured" : "passed";
}

export function hasFailed(grade: JudgedTrial | undefined): boolean {
  return grade !== undefined && trialOutcome(grade) === "failed";
}

const WORST_FIRST: CaseOutcome[] = ["failed", "outage", "not-run", "unmeasured", "passed"];

/** A case is as good as the worst of its repeats, so it passes only if all of them do. */
export function caseOutcome(repeats: Repeats): CaseOutcome {
  const outcomes = new Set(Array.from(repeats, (each) => (each ? trialOutcome(each) : "not-run")));
  return WORST_FIRST.find((outcome) => outcomes.has(outcome)) ?? "not-run";
}

/**
 * Whether two trials of a case can be compared. They cannot after an outage, nor when both made the
 * right calls and a mock stood in for only one: the other's handler has nothing to be compared with.
 */
function areComparable(before: JudgedTrial, after: JudgedTrial): boolean {
  const outcomes = [trialOutcome(before), trialOutcome(after)];
  if (outcomes.includes("outage")) return false;
  const unmeasured = outcomes.filter((outcome) => outcome === "unmeasured").length;
  return unmeasured !== 1 || before.firstTry !== after.firstTry;
}

/** The trials of a case that can be compared, repeat by repeat. */
export function pairsOf(
  before: Repeats,
  after: Repeats,
): Record<"before" | "after", JudgedTrial>[] {
  return before.flatMap((old, repeat) => {
    const now = after[repeat];
    return old && now && areComparable(old, now) ? { before: old, after: now } : [];
  });
}

/** A case is fixed or regressed only on the evidence of a pair, and only if one arm never failed it. */
export function caseChange(before: Repeats, after: Repeats): CaseChange | undefined {
  const pairs = pairsOf(before, after);
  if (pairs.length === 0) return undefined;
  if (before.some(hasFailed) && after.some(hasFailed)) return "stillFailing";
  if (pairs.some((pair) => hasFailed(pair.before))) return "fixed";
  return pairs.some((pair) => hasFailed(pair.after)) ? "regressed" : undefined;
}

/**
 * Records in a grade what mocks answered in its run. Once a mock has stood in for a handler, what
 * follows says nothing of the real tools, so the trial neither recovers nor fails to. A wrong first
 * try stays a failure, and so does a tool that failed before the model could read the mock's result.
 */
export function withMocksNoted(grade: Grade, events: RunEvent[]): Grade {
  const calls = [...trackCalls(events).calls.values()];
  const mocked = calls.filter(({ mock }) => mock).length;
  const standIns = calls.filter(({ mock }) => mock === "stand-in").map(({ start }) => start);
  const [firstStandIn] = standIns;
  if (!firstStandIn) return mocked > 0 ? { ...grade, mocked } : grade;

  const toolIds = [...new Set(standIns.map(({ toolId, name }) => toolId ?? name))];
  const noted = { ...grade, recovered: false, mocked, standIns: toolIds };
  const working = new Set(
    calls.flatMap(({ start, end }) => (end?.outcome === "ok" ? start.toolId : [])),
  );
  const toolFailedFirst = calls.some(
    ({ start, mock }) =>
      start.step <= firstStandIn.step && mock !== "stand-in" && !working.has(start.toolId),
  );
  if (!grade.firstTry || (grade.failure === "no-recovery" && toolFailedFirst)) return noted;
  return withoutFailure(noted);
}

export function withoutFailure({ failure: _failure, reason: _reason, ...grade }: Grade): Grade {
  return grade;
}

/**
 * The grade of a trial that ended at a call which was kept from the user's agent. No made-up result
 * reached the model, so right calls pass, as they do when only the first reply is graded. Recovery
 * is never claimed. If the case expects another call or an answer, the trial is unmeasured.
 */
export function withWithheldNoted(grade: Grade, withheld: string[], expectsMore: boolean): Grade {
  const noted = { ...grade, recovered: false, callsOnly: true, withheld };
  if (!expectsMore) return noted;
  return { ...withoutFailure(noted), cutShort: true };
}

/** A trial never passes on a part of its case. What is already known to be wrong stays a failure. */
export function withUncheckedNoted(grade: Grade, why: string): Grade {
  return { ...grade, recovered: false, unchecked: why };
}
