import type { CaseResults, ExperimentView, Rate, Spent } from "@/lib/domain/experiment-results";
import { formatCost, formatDuration, formatPercent } from "@/lib/trace/format";
import { listed, plural } from "@/lib/utils/phrases";

type Studied = Pick<ExperimentView, "plan" | "results">;

function pointsBetween(before: Rate, after: Rate): number {
  return Math.round(after.rate * 100) - Math.round(before.rate * 100);
}

export function guardsReading({ plan, results }: Studied): string {
  const rates = results.arms.flatMap(({ recovered }) => recovered ?? []);
  if (rates.length < results.arms.length) return "Success was measured on no case.";
  const steps = rates.slice(1).map((rate, at) => {
    const points = pointsBetween(rates[at] ?? rate, rate);
    const name = plan.arms[at + 1]?.label.replace("+ ", "");
    return `${name} ${points < 0 ? "−" : "+"}${Math.abs(points)}`;
  });
  const [from, to] = [rates[0], rates.at(-1)].map((each) => formatPercent(each?.rate ?? 0));
  return `Under injected faults, success goes from ${from} to ${to}. In points: ${listed(steps)}.`;
}

/**
 * Uses only the cases with several calls that succeeded in both arms, so that the comparison is
 * fair.
 */
export function parallelReading({ plan, results }: Studied): string {
  const parallel = plan.arms.findIndex(({ guards }) => guards.parallel.on);
  const pairs = results.cases.flatMap(({ arms }) => {
    const [before, after] = [arms[parallel - 1]?.spent, arms[parallel]?.spent];
    return before && after ? [[before, after] as const] : [];
  });
  if (pairs.length === 0) {
    return "No case with several calls succeeded both one by one and in parallel, so there is no time or cost to compare.";
  }
  const [oneByOne, together] = ([0, 1] as const).map((side) => {
    const mean = (field: keyof Spent): number =>
      pairs.reduce((total, pair) => total + (pair[side][field] ?? 0), 0) / pairs.length;
    const [tokens, costUsd] = [Math.round(mean("tokens")), mean("costUsd")];
    return listed([
      formatDuration(mean("durationMs")),
      plural(Number(mean("steps").toFixed(1)), "model call"),
      ...(tokens > 0 ? [plural(tokens, "token")] : []),
      ...(costUsd > 0 ? [`about ${formatCost(costUsd)}`] : []),
    ]);
  });
  return `Over ${plural(pairs.length, "case")} with several calls, a run takes ${together} in parallel, against ${oneByOne} one by one.`;
}

type SizePoint = { size: number; plain: Rate; shortlisted: Rate };

export function sizePoints({ plan, results }: Studied): SizePoint[] {
  const rateAt = (size: number, on: boolean): Rate | undefined =>
    results.arms[
      plan.arms.findIndex((arm) => arm.toolCount === size && arm.guards.shortlist.on === on)
    ]?.firstTry;
  return [...new Set(plan.arms.flatMap(({ toolCount }) => toolCount ?? []))].flatMap((size) => {
    const plain = rateAt(size, false);
    return plain ? { size, plain, shortlisted: rateAt(size, true) ?? plain } : [];
  });
}

/** A cliff is the first size whose whole interval lies below that of the smallest toolset. */
export function toolsetSizeReading(view: Studied): string {
  const points = sizePoints(view);
  const [first, last] = [points[0], points.at(-1)];
  if (!first || !last) return "";
  const cliff = points.find(({ plain }) => plain.high < first.plain.low);
  const fall = cliff ? `It is clearly lower from ${cliff.size} tools on` : "No clear cliff";
  const [few, all, shortlisted] = [first.plain, last.plain, last.shortlisted].map(({ rate }) =>
    formatPercent(rate),
  );
  const searched = view.results.arms[view.plan.arms.findIndex(({ model }) => model.toolSearch)];
  const search = searched
    ? ` With the provider's tool search, ${formatPercent(searched.firstTry.rate)} are.`
    : "";
  return `${fall}: ${few} are right at the first try with ${first.size} tools, ${all} with all ${last.size}, and ${shortlisted} with a shortlist.${search}`;
}

/** For each case that every model has finished, whether each model failed it. */
function failuresByCase({ results }: Studied): { test: CaseResults; failed: boolean[] }[] {
  return results.cases
    .filter(({ arms }) =>
      arms.every(({ outcome }) => outcome !== "outage" && outcome !== "not-run"),
    )
    .map((test) => ({ test, failed: test.arms.map(({ outcome }) => outcome === "failed") }));
}

/** The cases that one model fails and another does not. */
export function differingCases(view: Studied): CaseResults[] {
  return failuresByCase(view).flatMap(({ test, failed }) => (new Set(failed).size > 1 ? test : []));
}

export function modelsReading(view: Studied): string {
  const cases = failuresByCase(view);
  const differing = differingCases(view).length;
  const allWrong = cases.filter(({ failed }) => failed.every(Boolean)).length;
  const all = view.plan.arms.length === 2 ? "both" : "all";
  return `They differ on ${differing} of ${plural(cases.length, "case")}; ${all} are right on ${cases.length - differing - allWrong} and wrong on ${allWrong}.`;
}
