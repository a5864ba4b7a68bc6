import { z } from "zod";
import { Case, CasesRead } from "@/lib/domain/case";
import { Estimate } from "@/lib/domain/experiment";
import type { Project } from "@/lib/domain/project";
import type { Run } from "@/lib/domain/run";
import { SourceFile } from "@/lib/domain/source";
import { charactersIn } from "@/lib/domain/source-size";
import type { ToolSpec } from "@/lib/domain/tool";
import { caseFromRun, caseFromStep } from "@/lib/experiments/cases/case-from-run";
import { checksFor, readCases } from "@/lib/experiments/cases/read-cases";
import { starterCases } from "@/lib/experiments/cases/starter-cases";
import { contentOf } from "@/lib/experiments/cases/write-cases";
import { compileSources } from "@/lib/sources/compile";
import { newId } from "@/lib/store/ids";
import { InputError } from "@/lib/utils/errors";
import { runTask } from "@/lib/utils/event-loop";
import { plural } from "@/lib/utils/phrases";
import { DraftBatch, DraftRequest, draftCases, estimateDrafts } from "../experiments/draft-cases";
import { turnsUpTo, withEvents } from "../runs/conversation";
import type { Services } from "../services";
import { operation } from "./operation";

async function readConversation(
  { runStore }: Services,
  runId: string,
): Promise<{ projectId: string; turns: Run[] }> {
  const turns = await turnsUpTo(runStore, runId);
  const [first] = turns;
  if (!first) throw new InputError("This run no longer exists.");
  return { projectId: first.projectId, turns: await withEvents(runStore, turns, "results") };
}

async function toolsOf({ sources }: Project, { sandbox }: Services): Promise<ToolSpec[]> {
  return (await compileSources(sources, sandbox)).tools;
}

/** A file that is imported twice adds its cases once. */
function withoutKnown(read: CasesRead, known: Case[]): CasesRead {
  const prompts = new Set(read.cases.map(({ prompt }) => prompt));
  const contents = new Set(known.filter(({ prompt }) => prompts.has(prompt)).map(contentOf));
  if (contents.size === 0) return read;
  const cases = read.cases.filter((test) => !contents.has(contentOf(test)));
  const copies = read.cases.length - cases.length;
  if (copies === 0) return read;
  const warning = `Left out ${plural(copies, "case")} that the project already has.`;
  return { ...read, cases, warnings: [warning, ...read.warnings] };
}

/** These return cases with ids that are new to the project. The caller decides whether to save them. */
export const cases = {
  read: operation
    .input(z.object({ projectId: z.string(), files: z.array(SourceFile).min(1) }))
    .output(CasesRead)
    .handler(async ({ context, input: { projectId, files } }) => {
      const project = await context.projects.require(projectId);
      const read = await runTask(
        { name: "readCases", characters: charactersIn({ files }) },
        readCases,
        files,
        {
          ...checksFor(await toolsOf(project, context)),
          takenIds: project.cases.map(({ id }) => id),
        },
      );
      return withoutKnown(read, project.cases);
    }),

  fromRun: operation
    .input(z.object({ runId: z.string() }))
    .output(Case)
    .handler(async ({ context, input }) =>
      caseFromRun((await readConversation(context, input.runId)).turns, newId()),
    ),

  /** "It should have called…". Without `toolId`, it should have called no tool. */
  fromStep: operation
    .input(
      z.object({
        runId: z.string(),
        step: z.int(),
        callId: z.string().optional(),
        toolId: z.string().optional(),
      }),
    )
    .output(Case)
    .handler(async ({ context, input: { runId, ...correction } }) => {
      const { turns, projectId } = await readConversation(context, runId);
      const tools = await toolsOf(await context.projects.require(projectId), context);
      const toolIds = new Set(tools.map(({ id }) => id));
      const { toolId } = correction;
      if (toolId !== undefined && !toolIds.has(toolId))
        throw new InputError(`The project has no tool "${toolId}".`);
      return caseFromStep(turns, newId(), correction, toolIds);
    }),

  /** Made from the tools' descriptions, with no model. */
  starters: operation
    .input(z.object({ projectId: z.string() }))
    .output(z.array(Case))
    .handler(async ({ context, input }) => {
      const tools = await toolsOf(await context.projects.require(input.projectId), context);
      return starterCases(tools).map((test) => ({ id: newId(), ...test }));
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
