import { mean } from "simple-statistics";
import { z } from "zod";
import { Case } from "@/lib/domain/case";
import { DRAFT_KINDS, NEEDS_AN_LLM } from "@/lib/domain/draft";
import { Budget, type Estimate, Spending } from "@/lib/domain/experiment";
import { createLedger } from "@/lib/domain/ledger";
import { LIMITS } from "@/lib/domain/limits";
import { ModelSettings } from "@/lib/domain/model";
import { activeVariant } from "@/lib/domain/new-project";
import type { ToolSpec } from "@/lib/domain/tool";
import { originalsOf } from "@/lib/domain/tool-ids";
import { createBudgetKeeper } from "@/lib/experiments/budget/budget";
import { checkCostIsCountable } from "@/lib/experiments/budget/call-cost";
import { briefsFor, promptFor } from "@/lib/experiments/draft/briefs";
import { readDrafts } from "@/lib/experiments/draft/read-drafts";
import { createTextGenerator } from "@/lib/experiments/text-generator";
import { estimateCalls } from "@/lib/experiments/trials/estimate";
import type { Sandbox } from "@/lib/sandbox/sandbox";
import { estimateTokens } from "@/lib/schema/tokens";
import { compileSources } from "@/lib/sources/compile";
import { newId } from "@/lib/store/ids";
import { InputError } from "@/lib/utils/errors";
import type { Keyring } from "../keys/keys";
import type { Projects } from "../projects/projects";
import { openModel } from "../providers/open-model";
import { buildSetup } from "../runs/run-setup";

const LONGEST_REPLY = 2_000;
const REPLY_TOKENS = 150;

export const DraftRequest = z.object({
  projectId: z.string(),
  model: ModelSettings,
  /** How many cases are wanted in all, and which of the batches for them this is. */
  count: z.int().positive().max(LIMITS.drafts),
  batch: z.int().nonnegative().default(0),
  /** For all the batches together, and what the earlier ones have spent of it. */
  budget: Budget.default({}),
  spent: Spending.default(() => ({ modelCalls: 0, costUsd: 0 })),
  /** The cases drafted in earlier batches. */
  drafted: z.array(Case).default([]),
});
type DraftRequest = z.infer<typeof DraftRequest>;

/** The result of one request to the model, out of `batches`. `spent` includes the earlier batches. */
export const DraftBatch = z.object({
  kind: z.enum(DRAFT_KINDS),
  cases: z.array(Case),
  batches: z.int(),
  spent: Spending,
});

type Parts = {
  projects: Pick<Projects, "require">;
  keyring: Pick<Keyring, "keyFor">;
  sandbox: Sandbox;
};

type PreparedDrafts = DraftRequest & {
  tools: ToolSpec[];
  briefs: ReturnType<typeof briefsFor>;
  /** The project's cases, and those drafted so far. */
  known: Case[];
};

async function prepare(
  request: DraftRequest,
  { projects, sandbox }: Parts,
): Promise<PreparedDrafts> {
  const { projectId, model, count, drafted, budget } = request;
  if (model.provider === "builtin") throw new InputError(NEEDS_AN_LLM);
  await checkCostIsCountable(budget, [{ model }]);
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
  return { ...request, tools, briefs, known: [...project.cases, ...drafted] };
}

/** Estimates all the batches together. */
export async function estimateDrafts(request: DraftRequest, parts: Parts): Promise<Estimate> {
  const { model, tools, briefs, known } = await prepare(request, parts);
  const input = mean(briefs.map((brief) => estimateTokens(promptFor(brief, tools, known))));
  const calls = briefs.length;
  const asking = { label: "the model", trials: 0, calls, mostCalls: calls };
  const cost = await estimateCalls(model, asking, {
    input: Math.round(input),
    output: REPLY_TOKENS,
  });
  return { ...cost, mocked: [] };
}

/** A batch at a time, so that drafts show as they come and a stop loses none. Nothing is saved. */
export async function draftCases(
  request: DraftRequest,
  parts: Parts,
  signal = new AbortController().signal,
): Promise<z.infer<typeof DraftBatch>> {
  const { model, tools, briefs, batch, known, budget, spent } = await prepare(request, parts);
  const brief = briefs[batch];
  if (!brief) throw new InputError(`There is no batch ${batch} of ${briefs.length}.`);

  const keeper = createBudgetKeeper({ budget, ...spent }, createLedger(budget, spent));
  const opened = openModel(model, await parts.keyring.keyFor(model));
  const write = createTextGenerator(opened, model, keeper, signal);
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
    spent,
  };
}
