import type { Spending } from "@/lib/domain/experiment";
import type { ExperimentView, Trial } from "@/lib/domain/experiment-results";
import { hasError } from "@/lib/domain/problems";
import {
  type Ask,
  askAgain,
  type Cleared,
  NOTHING_CLEARED,
  type Round,
} from "@/lib/experiments/gate/ask-again";
import type { Api } from "@/lib/server/api/router";
import { plural } from "@/lib/utils/phrases";
import { planFromFlags } from "../flags/read-flags";
import { type EvalOutcome, evalOutcome } from "../output/eval-outcome";
import { watchExperiment } from "../output/watch-experiment";
import { type Prepared, usesMatcher } from "./prepare";

type SidedTrial = Trial & { side: "before" | "after"; isAskedAgain: boolean };

/** A combination that has run. `view` is its first round. */
export type Checked = Prepared & {
  view: ExperimentView;
  trials: SidedTrial[];
  cleared: Cleared;
  outcome: EvalOutcome;
  hasBrokenTool: boolean;
  /** The person pressed Ctrl+C. */
  wasStopped: boolean;
};

/** `spent` is shared by all combinations, and grows as they run. */
type Context = { api: Api; projectId: string; spent: Spending; among: number };

function roundOf({ results }: ExperimentView): Round {
  return new Map(
    results.cases.map(({ id, arms }) => {
      const [after = "not-run", before] = arms.map(({ outcome }) => outcome).reverse();
      return [id, { before, after }];
    }),
  );
}

const isWhole = ({ status, progress }: ExperimentView): boolean =>
  status === "completed" && progress.outages === 0;

function clearedNotes({ regressions, failures, worse }: Cleared): string[] {
  return [
    worse && "The first round looked worse than the baseline, which a second did not confirm.",
    regressions.length > 0 &&
      `${plural(regressions.length, "case")} regressed at first, but not steadily when asked again, which counts as chance.`,
    failures.length > 0 &&
      `${plural(failures.length, "case")} failed at first and then passed twice, which counts towards the minimum.`,
  ].filter((note) => typeof note === "string");
}

/** Runs one combination, and then again whatever would fail the build. */
export async function check(prepared: Prepared, context: Context): Promise<Checked> {
  const { api, projectId, spent, among } = context;
  const { flags, plan } = prepared;
  const notes = [...prepared.notes];
  const trials: SidedTrial[] = [];
  let wasStopped = false;

  async function run(round: Prepared["plan"]): Promise<ExperimentView> {
    const { budget } = planFromFlags(flags, spent);
    const started = await api.experiments.start({ projectId, plan: { ...round, budget } });
    const view = await watchExperiment(api, started.experimentId);
    // The experiment knows only the part of the budget that was left for it.
    if (view.status === "budget" && spent.modelCalls > 0) view.reason = "The budget is spent.";
    spent.modelCalls += view.progress.modelCalls;
    spent.costUsd += view.progress.costUsd ?? 0;
    wasStopped ||= view.status === "stopped";
    for (const trial of await api.experiments.trials({ id: view.id })) {
      const side = trial.arm === round.arms.length - 1 ? "after" : "before";
      trials.push({ ...trial, side, isAskedAgain: round !== plan });
    }
    return view;
  }

  const ask: Ask = async (caseIds, sides) => {
    if (plan.allowWrites && !plan.firstStep) {
      notes.push("No case was asked again, since that would repeat real writes.");
      return undefined;
    }
    // Repeats are asked for to find the cases that do not always pass.
    if (sides === "after" && flags.repeats > 1) return undefined;
    const arms = sides === "both" ? plan.arms : plan.arms.slice(-1);
    const again = await run({
      ...plan,
      kind: "asked-again",
      cache: false,
      stopEarly: false,
      caseIds,
      arms,
    });
    if (isWhole(again)) return roundOf(again);
    notes.push(`Asking again did not finish, so the first results stand. ${again.reason ?? ""}`);
    return undefined;
  };

  const view = await run(plan);
  const firstTrials = [...trials];
  const first = { outcomes: roundOf(view), comparison: view.results.comparisons[0] };
  const cleared =
    flags.askAgain && isWhole(view) && !usesMatcher(prepared)
      ? await askAgain(first, { ...flags, among }, ask)
      : NOTHING_CLEARED;
  const { problems } = prepared.tested.loaded;
  return {
    ...prepared,
    ...{ view, trials, cleared, wasStopped, hasBrokenTool: hasError(problems) },
    notes: [...notes, ...clearedNotes(cleared)],
    outcome: evalOutcome(view, firstTrials, problems, flags, cleared),
  };
}
