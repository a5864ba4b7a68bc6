import type { Case } from "@/lib/domain/case";
import type { Arm, Budget, ExperimentDesign, ExperimentStatus } from "@/lib/domain/experiment";
import type { ExperimentView, Trial } from "@/lib/domain/experiment-results";
import type { CaseUsage, Optimization } from "@/lib/domain/optimization";
import { withEdit } from "@/lib/schema/edits";
import { plural } from "@/lib/utils/phrases";
import { outageSubject } from "../results/verdict-words";
import type { Grades } from "./lessons";
import { fingerprintsOf, reuseWarning } from "./reuse";
import { type Search, searchDescriptions } from "./search-descriptions";
import type { CaseSplit } from "./split-cases";

/** Longer descriptions make later trials more expensive than earlier ones. */
const MARGIN = 1.25;

/** Thrown to end an optimization early. */
export class OptimizationStopped extends Error {
  constructor(
    readonly status: ExperimentStatus,
    message: string,
  ) {
    super(message);
  }
}

export type OptimizationJob = Pick<
  Search,
  "tools" | "rounds" | "rewriter" | "mostRewrites" | "returnsOf"
> & {
  /** Its plan has the budget for the whole optimization. */
  design: ExperimentDesign;
  /** The arm to improve. */
  arm: Arm;
  parts: CaseSplit;
  /** Runs an experiment to its end, and adds what it spent to `state`. */
  run: (design: ExperimentDesign) => Promise<{ view: ExperimentView; trials: Trial[] }>;
  earlier: () => Promise<CaseUsage[]>;
  /** These are changed in place, so that the caller can show progress. */
  state: Optimization;
  exposure: CaseUsage;
};

/** How many trials the rounds and the verdict take. */
export function trialsFor(
  { learning, choosing, heldOut }: CaseSplit,
  repeats: number,
): Record<"round" | "verdict", number> {
  return { round: learning.length + choosing.length, verdict: 2 * heldOut.length * repeats };
}

function remaining({ design, state }: OptimizationJob): Budget {
  const { usd, modelCalls } = design.plan.budget;
  return {
    usd: usd && Math.max(0, usd - state.costUsd),
    modelCalls: modelCalls && Math.max(0, modelCalls - state.modelCalls),
  };
}

function optimized({ arm }: OptimizationJob, edits: Optimization["edits"]): Arm {
  const variant = {
    id: "optimized",
    name: "Optimized",
    edits: edits.reduce(withEdit, arm.variant.edits),
  };
  return { ...arm, label: variant.name, variant };
}

async function experiment(
  job: OptimizationJob,
  cases: Case[],
  plan: Pick<ExperimentDesign["plan"], "name" | "arms" | "repeats">,
): ReturnType<OptimizationJob["run"]> {
  const { design } = job;
  const ran = await job.run({
    ...design,
    cases,
    plan: { ...design.plan, ...plan, budget: remaining(job) },
  });
  const { status, reason, progress } = ran.view;
  if (status === "budget") throw new OptimizationStopped(status, "The budget is spent.");
  if (status !== "completed")
    throw new OptimizationStopped(status === "failed" ? status : "stopped", reason ?? "Stopped.");
  if (progress.outages === progress.trials) {
    throw new OptimizationStopped(
      "failed",
      `${outageSubject(design.plan)} failed in every run. ${ran.trials[0]?.grade.reason ?? ""}`,
    );
  }
  return ran;
}

async function takeVerdict(job: OptimizationJob): Promise<void> {
  const { state, parts, arm, design } = job;
  state.message = `Taking the verdict on ${plural(parts.heldOut.length, "case")} that it never saw`;
  state.reuse = reuseWarning(parts.heldOut, await job.earlier());
  job.exposure.judged = fingerprintsOf(parts.heldOut);
  const { view } = await experiment(job, parts.heldOut, {
    // The name is shown wherever the verdict is, including on share links.
    name: `The optimizer's verdict, on held-out cases${state.reuse ? " that were used before" : ""}`,
    arms: [arm, optimized(job, state.edits)],
    repeats: design.plan.repeats,
  });
  state.comparison = view.results.comparisons[0];
  state.message = "";
}

/** Searches on the learning and choosing cases, and then tests its one best proposal on the held-out ones. */
export async function optimize(job: OptimizationJob): Promise<void> {
  const { design, parts, state } = job;
  const { heldOut: _, ...seen } = parts;
  const trials = trialsFor(parts, design.plan.repeats);
  const perTrial = { modelCalls: 0, usd: 0 };

  async function measure(edits: Optimization["edits"], cases: Case[]): Promise<Grades> {
    const name = `The optimizer's ${state.rounds.length > 0 ? `round ${state.rounds.length}` : "start"}`;
    const ran = await experiment(job, cases, { name, arms: [optimized(job, edits)], repeats: 1 });
    const { modelCalls, costUsd = 0 } = ran.view.progress;
    perTrial.modelCalls = modelCalls / cases.length;
    perTrial.usd = (costUsd / cases.length) * MARGIN;
    return new Map(
      ran.trials.filter(({ grade }) => !grade.outage).map(({ caseId, grade }) => [caseId, grade]),
    );
  }

  function affords(rewrites: number): boolean {
    const { usd = Infinity, modelCalls = Infinity } = remaining(job);
    const due = trials.round + trials.verdict;
    const asked = state.rewriter.provider === "builtin" ? 0 : rewrites;
    const fits = due * perTrial.modelCalls + asked <= modelCalls && due * perTrial.usd <= usd;
    if (!fits && state.rounds.length === 1) {
      throw new OptimizationStopped(
        "budget",
        "The budget has no room for one round and the verdict. Raise it.",
      );
    }
    return fits;
  }

  job.exposure.searched = fingerprintsOf([...seen.learning, ...seen.choosing]);
  const { tools, rounds, rewriter, mostRewrites, returnsOf } = job;
  await searchDescriptions({
    ...seen,
    tools,
    rounds,
    rewriter,
    mostRewrites,
    returnsOf,
    measure,
    affords,
    state,
  });
  if (state.edits.length > 0) return takeVerdict(job);

  const [start, ...tried] = state.rounds;
  const why =
    (tried.length > 0 && "No new description did better than the old ones") ||
    (start?.learning.passed === start?.learning.cases && "Every learning case passes already") ||
    "The failures suggested no new description";
  state.message = `${why}, so nothing is proposed, and the held-out cases stay unseen.`;
}
