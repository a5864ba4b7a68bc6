// A model's replies vary, so what would fail a build is asked again first. docs/ci.md has the method.
import { sum } from "simple-statistics";
import type { CaseOutcome, Comparison } from "@/lib/domain/experiment-results";
import { pairedPValue } from "../results/statistics";

/** The most that chance alone may confirm a regressed case, however often each case passes. */
const FALSE_REGRESSION = 0.02;
/** The two-sided p-value at which a `worse` verdict holds over two rounds, and without a second. */
const WORSE_HOLDS = 0.01;
const WORSE_IS_CERTAIN = 0.001;
/**
 * A sequential test: "the baseline passes and the change fails, each 9 times in 10" against "both
 * are alike". Each outcome multiplies the evidence by one of these. For alike sides a round's
 * expected factor is at most 1, so chance reaches evidence E at most once in E.
 */
const FITS = 1.8;
const CONTRADICTS = 0.2;
const DISMISSED_BELOW = 0.2;
const MOST_ROUNDS = 16;
/** How often in a row a failed case must pass to count towards the minimum: two of its three tries. */
const PASSES_NEEDED = 2;

export type Thresholds = { minPass?: number; maxRegressions: number };

/** By case id. `before` is the baseline's outcome, if that was asked. */
export type Round = Map<string, { before?: CaseOutcome; after: CaseOutcome }>;

/** Runs these cases once more. It gives nothing if it could not finish, as when the budget is spent. */
export type Ask = (caseIds: string[], sides: "both" | "after") => Promise<Round | undefined>;

type FirstRound = {
  outcomes: Round;
  comparison?: Pick<Comparison, "verdict" | "pValue" | "regressed">;
};

/** What asking again has cleared. Whatever it does not name stands. */
export type Cleared = {
  /** Ids of cases that regressed by chance. */
  regressions: string[];
  /** Ids of cases that failed, and then passed often enough to count towards the minimum. */
  failures: string[];
  /** The `worse` verdict did not hold. */
  worse: boolean;
};

export const NOTHING_CLEARED: Cleared = { regressions: [], failures: [], worse: false };

const failed = (outcome?: CaseOutcome): boolean => outcome === "failed";

function idsWith(round: Round, outcome: CaseOutcome): string[] {
  return [...round].flatMap(([id, { after }]) => (after === outcome ? id : []));
}

/** Gives nothing if the minimum is missed all the same. */
async function clearFailures(
  first: Round,
  minPass: number,
  ask: Ask,
): Promise<string[] | undefined> {
  const passed = idsWith(first, "passed").length;
  const isEnough = (more: string[]): boolean => (passed + more.length) / first.size >= minPass;
  if (isEnough([])) return [];
  let open = idsWith(first, "failed");
  for (let round = 0; round < PASSES_NEEDED && isEnough(open); round++) {
    open = idsWith((await ask(open, "after")) ?? new Map(), "passed");
  }
  return isEnough(open) ? open : undefined;
}

function worseHolds(rounds: Round[], among: number): boolean {
  const differences = rounds.flatMap((round) =>
    [...round.values()].map(({ before, after }) => Number(failed(before)) - Number(failed(after))),
  );
  return sum(differences) < 0 && pairedPValue(differences) <= WORSE_HOLDS / among;
}

/** The suspects that regressed by chance. It stops as soon as the rest are too many or few enough. */
async function clearRegressions(
  suspects: string[],
  { allowed, among, asked }: { allowed: number; among: number; asked?: Round },
  ask: Ask,
): Promise<string[]> {
  const confirmedAt = (suspects.length * among) / FALSE_REGRESSION;
  const open = new Map(suspects.map((id) => [id, 1]));
  const dismissed: string[] = [];
  let confirmed = 0;
  for (let count = 0; count < MOST_ROUNDS; count++) {
    if (confirmed > allowed || confirmed + open.size <= allowed) return dismissed;
    const round = (count === 0 && asked) || (await ask([...open.keys()], "both"));
    if (!round) return dismissed;
    for (const [id, earlier] of open) {
      const { before, after } = round.get(id) ?? {};
      const evidence =
        earlier * (failed(before) ? CONTRADICTS : FITS) * (failed(after) ? FITS : CONTRADICTS);
      open.set(id, evidence);
      if (evidence >= confirmedAt) confirmed += 1;
      else if (evidence < DISMISSED_BELOW) dismissed.push(id);
      else continue;
      open.delete(id);
    }
  }
  return confirmed > allowed ? dismissed : [...dismissed, ...open.keys()];
}

/**
 * Asks again what would fail the build, until it has failed for certain or nothing is left. `among`
 * is the number of comparisons in the build, which share the chance of a false failure.
 */
export async function askAgain(
  { outcomes, comparison }: FirstRound,
  { minPass = 0, maxRegressions, among }: Thresholds & { among: number },
  ask: Ask,
): Promise<Cleared> {
  const isWorse = comparison?.verdict === "worse";
  if (isWorse && comparison.pValue <= WORSE_IS_CERTAIN / among) return NOTHING_CLEARED;
  const failures = await clearFailures(outcomes, minPass, ask);
  if (!failures) return NOTHING_CLEARED;
  const asked = isWorse ? await ask([...outcomes.keys()], "both") : undefined;
  if (isWorse && (!asked || worseHolds([outcomes, asked], among)))
    return { ...NOTHING_CLEARED, failures };
  const limits = { allowed: maxRegressions, among, asked };
  const regressions = await clearRegressions(comparison?.regressed ?? [], limits, ask);
  return { regressions, failures, worse: isWorse };
}
