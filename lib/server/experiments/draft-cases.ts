import { z } from "zod";
import { Case } from "@/lib/domain/case";
import { type DraftBatch, NEEDS_AN_LLM } from "@/lib/domain/draft";
import { LIMITS } from "@/lib/domain/limits";
import { ModelSettings } from "@/lib/domain/model";
import { activeVariant } from "@/lib/domain/new-project";
import { originalsOf } from "@/lib/domain/tool-ids";
import { briefsFor, promptFor } from "@/lib/experiments/draft/briefs";
import { readDrafts } from "@/lib/experiments/draft/read-drafts";
import { createWriter } from "@/lib/experiments/writer";
import type { Sandbox } from "@/lib/sandbox/sandbox";
import { compileSources } from "@/lib/sources/compile";
import { newId } from "@/lib/store/ids";
import { InputError } from "@/lib/utils/errors";
import { checkInput } from "../check-input";
import type { Keyring } from "../keys/keys";
import type { Projects } from "../projects/projects";
import { openModel } from "../providers/open-model";
import { buildSetup } from "../runs/run-setup";

const LONGEST_REPLY = 2_000;

const Request = z.object({
  projectId: z.string(),
  model: ModelSettings,
  /** How many cases are wanted in all, and which of the batches for them this is. */
  count: z.int().positive().max(LIMITS.drafts),
  batch: z.int().nonnegative(),
  /** Those of the earlier batches. */
  drafted: z.array(Case).default([]),
});

type Parts = {
  projects: Pick<Projects, "require">;
  keyring: Pick<Keyring, "keyFor">;
  sandbox: Sandbox;
};

/** A batch at a time, so that drafts show as they come and a stop loses none. Nothing is saved. */
export async function draftCases(
  given: unknown,
  { projects, keyring, sandbox }: Parts,
  signal = new AbortController().signal,
): Promise<DraftBatch> {
  const { projectId, model, count, batch, drafted } = checkInput(Request, given, "The request");
  if (model.provider === "builtin") throw new InputError(NEEDS_AN_LLM);
  const project = await projects.require(projectId);
  const setup = buildSetup(
    project,
    activeVariant(project),
    await compileSources(project.sources, sandbox),
  );
  // Cases name the tools of the source, whatever a variant merges.
  const tools = setup.tools.flatMap(originalsOf);
  if (tools.length === 0)
    throw new InputError("There are no tools to draft cases for. Add some first.");
  const briefs = briefsFor(tools, project.cases, count);
  const brief = briefs[batch];
  if (!brief) throw new InputError(`There is no batch ${batch} of ${briefs.length}.`);

  const known = [...project.cases, ...drafted];
  const write = createWriter(openModel(model, await keyring.keyFor(model)), signal);
  const reply = await write(promptFor(brief, tools, known), LONGEST_REPLY);
  const drafts = readDrafts(
    reply,
    brief,
    tools,
    known.map(({ prompt }) => prompt),
  );
  return {
    kind: brief.kind,
    cases: drafts.map((draft) => ({ id: newId(), ...draft })),
    batches: briefs.length,
  };
}
