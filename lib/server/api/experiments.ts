import { z } from "zod";
import { Case } from "@/lib/domain/case";
import {
  Budget,
  Estimate,
  type ExperimentDesign,
  ExperimentSummary,
  Plan,
  Progress,
  RerunBaseline,
} from "@/lib/domain/experiment";
import { ExperimentView, Trial, TrialFilter } from "@/lib/domain/experiment-results";
import { clearAnswers } from "@/lib/store/answer-store";
import { designOf } from "../experiments/design";
import { Outline, outlineOfExperiment, outlineOfOptimization } from "../experiments/outline";
import { prepareRerun, rerunsOf } from "../experiments/reruns";
import type { Projects } from "../projects/projects";
import { actionById, ById, found, InProject, operation, stable } from "./operation";

const LISTED_KINDS = ExperimentSummary.shape.kind.exclude([
  "rerun",
  "optimizer",
  "asked-again",
  "question",
]).options;

/** `cases` run in place of the project's. */
const Planned = InProject.extend({ plan: Plan, cases: z.array(Case).optional() });
const Rerun = InProject.extend({
  against: RerunBaseline,
  budget: Budget.optional(),
  agent: Plan.shape.agent,
});
const Started = z.object({ experimentId: z.string() });

async function plannedDesign(
  projects: Projects,
  { projectId, plan, cases }: z.infer<typeof Planned>,
): Promise<ExperimentDesign> {
  const project = await projects.require(projectId);
  return designOf({ ...project, cases: cases ?? project.cases }, plan);
}

export const experiments = {
  list: stable(
    "GET",
    "/api/projects/{projectId}/experiments",
    "List a project's experiments, the latest first",
  )
    .input(InProject)
    .output(z.array(ExperimentSummary))
    .handler(({ context, input }) => context.experimentStore.list(input.projectId, LISTED_KINDS)),

  /** The experiments and the optimizations together, the latest first. */
  history: operation
    .input(InProject)
    .output(z.array(ExperimentSummary))
    .handler(async ({ context, input: { projectId } }) => {
      const own = await context.experimentStore.list(projectId, LISTED_KINDS);
      const all = [...own, ...(await context.optimizer.list(projectId))];
      return all.sort((a, b) => b.createdAt - a.createdAt);
    }),

  /** For one row of `history`. It grades every trial, so a list asks only for the rows in view. */
  outline: operation
    .input(ExperimentSummary.pick({ id: true, kind: true, status: true }))
    .output(Outline)
    .handler(async ({ context: { experiments, optimizer }, input: { id, kind } }) =>
      kind === "optimizer"
        ? outlineOfOptimization(found(await optimizer.view(id)))
        : outlineOfExperiment(await experiments.view(id)),
    ),

  estimate: stable(
    "POST",
    "/api/experiments/estimate",
    "Estimate the model calls and the cost of an experiment",
  )
    .input(Planned)
    .output(Estimate)
    .handler(async ({ context: { experiments, projects }, input }) =>
      experiments.estimate(await plannedDesign(projects, input)),
    ),

  start: stable(
    "POST",
    "/api/experiments",
    "Start an experiment on the project as it was last saved, and return at once",
  )
    .input(Planned)
    .output(Started)
    .handler(async ({ context: { experiments, projects }, input }) => {
      const design = await plannedDesign(projects, input);
      for (const arm of design.plan.arms) arm.model = await projects.storeModelSecrets(arm.model);
      return experiments.launch(input.projectId, design);
    }),

  estimateRerun: operation
    .input(Rerun.extend({ cases: Planned.shape.cases }))
    .output(Estimate)
    .handler(async ({ context, input }) => {
      const { design, reused } = await prepareRerun(context, input);
      return context.experiments.estimate(design, reused);
    }),

  /** The workbench's "Run cases". A project keeps only its latest rerun. */
  rerun: operation
    .input(Rerun)
    .output(Started)
    .handler(async ({ context, input }) => {
      const earlier = await rerunsOf(context, input.projectId);
      for (const id of earlier) await context.experiments.stop(id);
      const { design, reused } = await prepareRerun(context, input);
      const started = await context.experiments.launch(input.projectId, design, reused);
      for (const id of earlier) await context.experimentStore.remove(id);
      return started;
    }),

  clearCache: operation
    .input(InProject)
    .output(z.void())
    .handler(({ context, input }) => clearAnswers(context.db, input.projectId)),

  lastRerun: operation
    .input(InProject)
    .output(z.string().optional())
    .handler(async ({ context, input }) => (await rerunsOf(context, input.projectId))[0]),

  view: stable(
    "GET",
    "/api/experiments/{id}",
    "Get an experiment with its progress and its results so far",
  )
    .input(ById)
    .output(ExperimentView)
    .handler(({ context, input }) => context.experiments.view(input.id)),

  trials: stable(
    "GET",
    "/api/experiments/{id}/trials",
    "List an experiment's finished trials with their grades",
  )
    .input(TrialFilter.extend(ById.shape))
    .output(z.array(Trial))
    .handler(({ context, input }) => context.experiments.trials(input.id, input)),

  progress: operation
    .input(ById)
    .output(Progress)
    .handler(async ({ context, input }) => found(await context.experiments.progress(input.id))),

  /** Waits until the experiment is no longer running. */
  finished: operation
    .input(ById)
    .output(ExperimentView)
    .handler(({ context, input }) => context.experiments.finished(input.id)),

  stop: stable("POST", "/api/experiments/{id}/stop", "Stop an experiment")
    .input(ById)
    .output(z.void())
    .handler(({ context, input }) => context.experiments.stop(input.id)),

  resume: stable(
    "POST",
    "/api/experiments/{id}/resume",
    "Run the remaining trials. A new budget includes what has been spent already",
  )
    .input(ById.extend({ budget: Budget.optional() }))
    .output(z.void())
    .handler(({ context, input }) => context.experiments.resume(input.id, input.budget)),

  remove: actionById.handler(({ context, input }) => context.experiments.remove(input.id)),
};
