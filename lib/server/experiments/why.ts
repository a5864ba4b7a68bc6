import { sum } from "simple-statistics";
import { createShortlist } from "@/lib/agent/guards/shortlist";
import type { Estimate } from "@/lib/domain/experiment";
import { createLedger } from "@/lib/domain/ledger";
import { LIMITS } from "@/lib/domain/limits";
import type { ModelSettings } from "@/lib/domain/model";
import { activeVariant } from "@/lib/domain/new-project";
import { CACHED_ANSWER } from "@/lib/domain/notice";
import type { Project } from "@/lib/domain/project";
import type { Choice, Explanation, WhyRequest, WhySpending } from "@/lib/domain/why";
import { BudgetError, createBudgetKeeper } from "@/lib/experiments/budget/budget";
import { checkCostIsCountable } from "@/lib/experiments/budget/call-cost";
import { createAnswerCache } from "@/lib/experiments/cache/answer-cache";
import { estimateCalls } from "@/lib/experiments/trials/estimate";
import {
  type Choose,
  createChooser,
  type Send,
  TOKENS_FOR_A_NAME,
} from "@/lib/experiments/why/chooser";
import { explain, PROBES } from "@/lib/experiments/why/explain";
import { type Question, withEdits } from "@/lib/experiments/why/pieces";
import type { Sandbox } from "@/lib/sandbox/sandbox";
import { estimateTokens, estimateToolTokens } from "@/lib/schema/tokens";
import { didYouMean } from "@/lib/similarity/nearest-names";
import { compileSources } from "@/lib/sources/compile";
import type { ExperimentStore } from "@/lib/store/experiments/experiment-store";
import type { RunStore } from "@/lib/store/runs/run-store";
import { historyOf } from "@/lib/trace/history";
import { getOrInsert } from "@/lib/utils/collections";
import { InputError } from "@/lib/utils/errors";
import { checkSize } from "../check-input";
import type { Keyring } from "../keys/keys";
import type { Projects } from "../projects/projects";
import { openModel } from "../providers/open-model";
import { turnsUpTo, withEvents } from "../runs/conversation";
import { buildSetup } from "../runs/run-setup";

type WhyParts = {
  projects: Pick<Projects, "require" | "storeModelSecrets">;
  runStore: RunStore;
  experimentStore: Pick<ExperimentStore, "answers">;
  modelKeys: Pick<Keyring, "keyFor">;
  sandbox: Sandbox;
};

type Asked = { question: Question; settings: ModelSettings };

async function newQuestion(project: Project, prompt: string, parts: WhyParts): Promise<Asked> {
  if (!prompt.trim()) throw new InputError("Give a question, or a run and one of its steps.");
  checkSize(Buffer.byteLength(prompt), LIMITS.promptBytes, "The question");
  const compiled = await compileSources(project.sources, parts.sandbox);
  const { system, tools, model } = buildSetup(project, activeVariant(project), compiled);
  const messages = [{ role: "user" as const, text: prompt }];
  const toolChoice = model.toolChoice ?? "auto";
  return { question: { system, tools, messages, toolChoice }, settings: model };
}

/** What the model read at that step. */
async function questionOfStep(
  project: Project,
  { projectId, runId = "", step }: WhyRequest,
  { runStore }: WhyParts,
): Promise<Asked> {
  const stored = await turnsUpTo(runStore, runId);
  if (stored.at(-1)?.projectId !== projectId) throw new InputError("This project has no such run.");
  const turns = await withEvents(runStore, stored, "results");
  const run = turns.at(-1);
  const start = run?.events.find((event) => event.type === "step-start" && event.step === step);
  if (!run || start?.type !== "step-start") throw new InputError(`This run has no step ${step}.`);
  const events = turns.flatMap((turn) => turn.events);
  const { setup, options } = run;
  const offered =
    options.offer?.flatMap((id) => setup.tools.find((tool) => tool.id === id) ?? []) ?? setup.tools;
  const { shortlist, toolChoice } = start;
  const tools = shortlist
    ? [
        ...offered.filter(({ name }) => shortlist.names.includes(name)),
        createShortlist(offered, 0).searchTool,
      ]
    : offered;
  const messages = historyOf(events.slice(0, events.indexOf(start)));
  const isTranscript = run.events.some((event) => event.type === "imported" && !event.recorded);
  return {
    question: { system: setup.system, tools, messages, toolChoice },
    settings: isTranscript ? project.model : setup.model,
  };
}

async function prepare(request: WhyRequest, parts: WhyParts): Promise<Asked> {
  const project = await parts.projects.require(request.projectId);
  const asked = await (request.runId === undefined
    ? newQuestion(project, request.prompt ?? "", parts)
    : questionOfStep(project, request, parts));
  const question = withEdits(asked.question, request.edits);
  const names = question.tools.map(({ name }) => name);
  if (names.length === 0) throw new InputError("The model was offered no tool.");
  if (question.toolChoice !== "auto" && question.toolChoice !== "required") {
    throw new InputError("The request's tool choice decided this, and the model had no say.");
  }
  const { expected } = request;
  if (expected !== undefined && !names.includes(expected)) {
    throw new InputError(`There is no tool "${expected}".${didYouMean(expected, names)}`);
  }
  const model = await parts.projects.storeModelSecrets(request.model ?? asked.settings);
  await checkCostIsCountable(request.budget, [{ model }]);
  // Otherwise a changed choice could be chance.
  return { question, settings: { ...model, temperature: 0 } };
}

async function openChooser(
  { projectId, budget, cache: usesCache }: WhyRequest,
  settings: ModelSettings,
  parts: WhyParts,
  signal: AbortSignal,
): Promise<{ choose: Choose; spent: WhySpending }> {
  const spent = { modelCalls: 0, costUsd: 0, cached: 0 };
  const keeper = createBudgetKeeper({ budget }, createLedger(budget, spent));
  const cache = createAnswerCache(await parts.experimentStore.answers(projectId));
  const key = await parts.modelKeys.keyFor(settings);
  const models = new Map([[settings.maxOutputTokens, openModel(settings, key)]]);

  const send: Send = async (question, options) => {
    const { logprobs, maxOutputTokens = settings.maxOutputTokens, isRepeat } = options;
    const capped = { ...settings, maxOutputTokens };
    const model = getOrInsert(models, maxOutputTokens, () => openModel(capped, key));
    let refusal: string | undefined;
    const onRefusal = (reason: string): void => {
      refusal = reason;
    };
    // The second asking has an answer of its own in the cache, so that a search can be resumed.
    const reply = await cache(
      settings.provider === "builtin" ? model : keeper.limit(model, capped, { onRefusal }),
      { model, settings, key: isRepeat ? [key, "again"] : key },
      { refreshes: usesCache === false, keepsCutReplies: true },
    ).step({ ...question, logprobs, signal, onRequest() {}, onDelta() {} });
    if (refusal) throw new BudgetError(refusal);
    if (reply.notices.some(({ kind }) => kind === CACHED_ANSWER)) spent.cached += 1;
    return reply;
  };
  return { choose: createChooser(send, settings), spent };
}

export async function estimateWhy(request: WhyRequest, parts: WhyParts): Promise<Estimate> {
  const { question, settings } = await prepare(request, parts);
  const { system, messages, tools } = question;
  const input = estimateTokens([system, messages]) + sum(tools.map(estimateToolTokens));
  const asking = { label: "the model", trials: 0, calls: PROBES.likely, mostCalls: PROBES.most };
  const cost = await estimateCalls(settings, asking, { input, output: TOKENS_FOR_A_NAME });
  return { ...cost, mocked: [] };
}

/** No tool runs, and no run is stored. Asked again, it goes on from the cached answers. */
export async function explainChoice(
  request: WhyRequest,
  parts: WhyParts,
  signal = new AbortController().signal,
): Promise<Explanation & WhySpending> {
  const { question, settings } = await prepare(request, parts);
  const { choose, spent } = await openChooser(request, settings, parts, signal);
  const mostProbes = settings.provider === "builtin" ? PROBES.mostForMatcher : PROBES.most;
  const explanation = await explain(question, choose, { expected: request.expected, mostProbes });
  return { ...explanation, ...spent };
}

/** One request: what the model calls with the edits, and each tool's odds. */
export async function choiceWithEdits(
  request: WhyRequest,
  parts: WhyParts,
  signal = new AbortController().signal,
): Promise<Choice> {
  const { question, settings } = await prepare(request, parts);
  return (await openChooser(request, settings, parts, signal)).choose(question);
}
