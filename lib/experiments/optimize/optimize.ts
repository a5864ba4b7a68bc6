import type { Case } from "@/lib/domain/case";
import type { Edit } from "@/lib/domain/edit";
import type { Arm, Budget, ExperimentDesign, ExperimentStatus } from "@/lib/domain/experiment";
import type { ExperimentView, Trial } from "@/lib/domain/experiment-results";
import type { CaseUsage, Optimization } from "@/lib/domain/optimization";
import { withEdit } from "@/lib/schema/edits";
import { plural } from "@/lib/utils/phrases";
import type { GradedCall } from "../grading/graded-calls";
import { outageSubject } from "../results/verdict-words";
import { editsOf } from "./changes";
import { type Measure, NoRoomLeft } from "./outcomes";
import { fingerprintsOf, reuseWarning } from "./reuse";
import { searchForChanges } from "./search";
import type { Search } from "./search-state";
import type { CaseSplit } from "./split-cases";

/** Longer texts make later trials more expensive than earlier ones. */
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

type Ran = { view: ExperimentView; trials: Trial[] };

export type OptimizationJob = Pick<Search, "start" | "rules" | "rounds" | "rewrite"> & {
  /** Its plan has the budget for the whole optimization. */
  design: ExperimentDesign;
  /** The arm to improve. */
  arm: Arm;
  parts: CaseSplit;
  /** Runs an experiment to its end, and adds what it spent to `state`. */
  run: (design: ExperimentDesign) => Promise<Ran>;
  /** Whether it was run before a stop, so that it costs nothing now. */
  hasRun: (design: ExperimentDesign) => boolean;
  callsIn: (runId: string) => Promise<GradedCall[]>;
  earlier: () => Promise<CaseUsage[]>;
  /** These are changed in place, so that the caller can show progress. */
  state: Optimization;
  exposure: CaseUsage;
};

/** How many trials a pass over the searched cases takes, and the verdict. */
export function trialsFor(
  { learning, choosing, heldOut }: CaseSplit,
  repeats: number,
): Record<"pass" | "verdict", number> {
  return { pass: learning.length + choosing.length, verdict: 2 * heldOut.length * repeats };
}

function remaining({ design, state }: OptimizationJob): Budget {
  const { usd, modelCalls } = design.plan.budget;
  return {
    usd: usd && Math.max(0, usd - state.costUsd),
    modelCalls: modelCalls && Math.max(0, modelCalls - state.modelCalls),
  };
}

function edited({ arm }: OptimizationJob, edits: Edit[], name = "Optimized"): Arm {
  const variant = { id: "optimized", name, edits: edits.reduce(withEdit, arm.variant.edits) };
  return { ...arm, label: name, variant };
}

function designFor(
  job: OptimizationJob,
  cases: Case[],
  plan: Pick<ExperimentDesign["plan"], "name" | "arms" | "repeats">,
): ExperimentDesign {
  return { ...job.design, cases, plan: { ...job.design.plan, ...plan, budget: remaining(job) } };
}

async function runToEnd(job: OptimizationJob, design: ExperimentDesign): Promise<Ran> {
  const ran = await job.run(design);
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

/** Measures only while the budget also has room for a pass that confirms, and for the verdict. */
function measureFor(job: OptimizationJob, onNoRoom: () => void): Measure {
  const { pass, verdict } = trialsFor(job.parts, job.design.plan.repeats);
  const perTrial = { modelCalls: 0, usd: 0 };
  return async (edits, cases) => {
    if (cases.length === 0) return new Map();
    const plan = { name: "A trial of the optimizer", arms: [edited(job, edits)], repeats: 1 };
    const design = designFor(job, cases, plan);
    const { usd = Infinity, modelCalls = Infinity } = design.plan.budget;
    const due = cases.length + (cases.length < pass ? pass : 0) + verdict;
    const fits = due * perTrial.modelCalls <= modelCalls && due * perTrial.usd <= usd;
    if (!fits && !job.hasRun(design)) {
      onNoRoom();
      throw new NoRoomLeft("The budget left no room for more of the search beside the verdict.");
    }
    const { view, trials } = await runToEnd(job, design);
    if (cases.length === pass) {
      const steps = trials.reduce((sum, { grade }) => sum + grade.steps, 0);
      const { modelCalls: paid, costUsd = 0 } = view.progress;
      perTrial.modelCalls = steps / pass;
      // Cached answers cost nothing, and say nothing of the price.
      if (paid > 0) perTrial.usd = (costUsd / paid) * perTrial.modelCalls * MARGIN;
    }
    const graded = trials.filter(({ grade }) => !grade.outage);
    return new Map(
      graded.map(({ caseId, grade, runId }) => [
        caseId,
        { grade, calls: () => job.callsIn(runId) },
      ]),
    );
  };
}

async function takeVerdicts(job: OptimizationJob): Promise<void> {
  const { state, parts, arm, design } = job;
  const settings = state.settings?.changes ?? [];
  state.message = `Taking the verdict on ${plural(parts.heldOut.length, "case")} that it never saw`;
  state.reuse = reuseWarning(parts.heldOut, await job.earlier());
  job.exposure.judged = fingerprintsOf(parts.heldOut);
  // The name is shown wherever the verdict is, including on share links.
  const name = `The optimizer's verdict, on held-out cases${state.reuse ? " that were used before" : ""}`;
  async function against(other: Arm): Promise<ExperimentView> {
    const plan = { name, arms: [arm, other], repeats: design.plan.repeats };
    return (await runToEnd(job, designFor(job, parts.heldOut, plan))).view;
  }

  if (state.edits.length > 0) {
    const { id, results } = await against(edited(job, state.edits));
    state.comparison = results.comparisons[0];
    state.verdictExperimentId = id;
  }
  if (settings.length > 0) {
    const all = edited(job, [...state.edits, ...editsOf(settings)], "Optimized, with settings");
    const { id, results } = await against(all);
    state.settings = { changes: settings, comparison: results.comparisons[0], experimentId: id };
  }
  state.message =
    state.edits.length > 0 ? "" : "No change to the tools did better. Only a setting did.";
}

/** Searches on the learning and choosing cases, and then tests its one best list of changes on the held-out ones. */
export async function optimize(job: OptimizationJob): Promise<void> {
  const { design, parts, state, start, rules, rounds, rewrite } = job;
  const { learning, choosing } = parts;
  let isOutOfRoom = false;
  const measure = measureFor(job, () => (isOutOfRoom = true));
  const search = {
    learning,
    choosing,
    start,
    rules,
    rounds,
    rewrite,
    measure,
    state,
    seed: design.plan.seed,
  };
  job.exposure.searched = fingerprintsOf([...learning, ...choosing]);

  await searchForChanges(search);
  if (state.edits.length > 0 || state.settings) return takeVerdicts(job);
  if (isOutOfRoom) {
    throw new OptimizationStopped(
      "budget",
      "The budget has no room for more candidates and the verdict. Raise it.",
    );
  }

  const [first] = state.rounds;
  const passAll = [first?.learning, first?.choosing].every(
    (score) => score?.passed === score?.cases,
  );
  const why =
    (passAll && "Every case that it searched passes already") ||
    (state.attempts?.length && "No change did better than the tools as they are") ||
    "The failures suggested no change";
  state.message = `${why}, so nothing is proposed, and the held-out cases stay unseen.`;
}
