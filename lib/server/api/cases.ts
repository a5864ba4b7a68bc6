import { z } from "zod";
import { Case, CasesRead } from "@/lib/domain/case";
import { Estimate } from "@/lib/domain/experiment";
import { SourceFile } from "@/lib/domain/source";
import { charactersIn } from "@/lib/domain/source-size";
import { caseFromRun } from "@/lib/experiments/cases/case-from-run";
import { readCases } from "@/lib/experiments/cases/read-cases";
import { compileSources } from "@/lib/sources/compile";
import { newId } from "@/lib/store/ids";
import { InputError } from "@/lib/utils/errors";
import { runTask } from "@/lib/utils/event-loop";
import { DraftBatch, DraftRequest, draftCases, estimateDrafts } from "../experiments/draft-cases";
import { turnsUpTo, withEvents } from "../runs/conversation";
import { operation } from "./operation";

/** These return cases with ids that are new to the project. The caller decides whether to save them. */
export const cases = {
  read: operation
    .input(z.object({ projectId: z.string(), files: z.array(SourceFile).min(1) }))
    .output(CasesRead)
    .handler(async ({ context, input: { projectId, files } }) => {
      const project = await context.projects.require(projectId);
      const { tools } = await compileSources(project.sources, context.sandbox);
      return runTask({ name: "readCases", characters: charactersIn({ files }) }, readCases, files, {
        toolIds: new Set(tools.map(({ id }) => id)),
        takenIds: project.cases.map(({ id }) => id),
      });
    }),

  fromRun: operation
    .input(z.object({ runId: z.string() }))
    .output(Case)
    .handler(async ({ context: { runStore }, input }) => {
      const turns = await turnsUpTo(runStore, input.runId);
      if (turns.length === 0) throw new InputError("This run no longer exists.");
      return caseFromRun(await withEvents(runStore, turns, "results"), newId());
    }),

  estimateDrafts: operation
    .input(DraftRequest)
    .output(Estimate)
    .handler(({ context, input }) => estimateDrafts(input, context)),

  draft: operation
    .input(DraftRequest)
    .output(DraftBatch)
    .handler(({ context, input, signal }) => draftCases(input, context, signal)),
};
