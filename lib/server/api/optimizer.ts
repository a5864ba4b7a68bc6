import { z } from "zod";
import { Budget, Estimate, ExperimentSummary } from "@/lib/domain/experiment";
import { OptimizationView, OptimizeRequest } from "@/lib/domain/optimization";
import { InputError, isInputError } from "@/lib/utils/errors";
import { requireAgent } from "../experiments/agent/watched-agent";
import { estimateOptimization, prepareOptimization } from "../experiments/prepare-optimization";
import { actionById, ById, found, InProject, operation } from "./operation";

const Planned = InProject.extend({ plan: OptimizeRequest });

export const optimizer = {
  list: operation
    .input(InProject)
    .output(z.array(ExperimentSummary))
    .handler(({ context, input }) => context.optimizer.list(input.projectId)),

  /** The page asks for this as it opens, so a refusal such as "too few cases" is a normal answer. */
  estimate: operation
    .input(Planned)
    .output(z.object({ estimate: Estimate.optional(), refusal: z.string().optional() }))
    .handler(async ({ context, input }) => {
      try {
        return { estimate: await estimateOptimization(await prepareOptimization(context, input)) };
      } catch (error) {
        if (isInputError(error)) return { refusal: error.message };
        throw error;
      }
    }),

  /** Works on the project as it was last saved, and never changes it. It returns at once. The same search, if it was stopped, is resumed. */
  start: operation
    .input(Planned)
    .output(z.object({ optimizationId: z.string() }))
    .handler(async ({ context, input: { projectId, plan } }) => {
      if (plan.agent) requireAgent(context.recorder, projectId);
      const rewriter = await context.projects.storeModelSecrets(plan.rewriter);
      const request = { projectId, plan: { ...plan, rewriter } };
      return context.optimizer.start(projectId, await prepareOptimization(context, request));
    }),

  /** Goes on from where it stopped. A budget counts all that it has spent. Left out, it stays as it is. */
  resume: operation
    .input(ById.extend({ budget: Budget.optional() }))
    .output(z.void())
    .handler(async ({ context, input }) => {
      const stopped = found(await context.optimizer.view(input.id));
      const { projectId, journal } = stopped;
      if (!journal)
        throw new InputError("An earlier version made this optimization, so it cannot be resumed.");
      if (journal.request.agent) requireAgent(context.recorder, projectId);
      const plan = { ...journal.request, budget: input.budget ?? journal.request.budget };
      await context.optimizer.resume(
        stopped,
        await prepareOptimization(context, { projectId, plan }),
      );
    }),

  view: operation
    .route({ method: "GET", path: "/api/optimizer/{id}" })
    .input(ById)
    .output(OptimizationView)
    .handler(async ({ context, input }) => found(await context.optimizer.view(input.id))),

  /** Waits for an optimization that this process runs. */
  finished: operation
    .input(ById)
    .output(OptimizationView)
    .handler(async ({ context, input }) => found(await context.optimizer.finished(input.id))),

  stop: actionById.handler(({ context, input }) => context.optimizer.stop(input.id)),

  remove: actionById.handler(({ context, input }) => context.optimizer.remove(input.id)),
};
