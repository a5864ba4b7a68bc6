import { sum } from "simple-statistics";
import type { Case, CaseTurn } from "@/lib/domain/case";
import { turnsOf } from "@/lib/domain/case-tools";
import type { Estimate, ExperimentDesign } from "@/lib/domain/experiment";
import { wholeSystemOf } from "@/lib/domain/mcp-instructions";
import type { ModelSettings } from "@/lib/domain/model";
import type { RunSetup } from "@/lib/domain/run";
import type { ToolSpec } from "@/lib/domain/tool";
import { isFree, targetOf } from "@/lib/models/providers";
import { priceOf } from "@/lib/models/usage";
import { convertTools } from "@/lib/schema/targets/convert";
import { estimateTokens } from "@/lib/schema/tokens";
import { memoized } from "@/lib/utils/collections";
import { REPLY_TOKENS } from "../budget/call-cost";
import { JUDGE_TOKENS } from "../grading/rubric";
import { agentMayRun } from "./agent-limits";
import { placeOf, trialRun } from "./trial-run";

const RESULT_TOKENS = 250;
/**
 * How many cases to sample. With many tools, the tool definitions dominate the token count, so
 * fewer are enough.
 */
const SAMPLE = { most: 200, least: 10, timesTools: 3_000 };

type Mean = { toolTokens: number; inputTokens: number; calls: number; mostCalls: number };

/** If no tool runs, a case ends with the first turn that expects a call. */
function turnsAsked(test: Case, firstStep: boolean | undefined): CaseTurn[] {
  const turns = turnsOf(test);
  const last = firstStep ? turns.findIndex(({ expect }) => expect.length > 0) : -1;
  return last < 0 ? turns : turns.slice(0, last + 1);
}

/** How many answers a judge is asked about in a trial, on average. */
function meanRubrics({ plan, cases }: ExperimentDesign): number {
  const judged = cases.flatMap((test) =>
    turnsAsked(test, plan.firstStep).filter(
      ({ rubric, expect }) => rubric && !(plan.firstStep && expect.length > 0),
    ),
  );
  return judged.length / cases.length;
}

/** What a trial of this arm is likely to take. */
export function meanTrial(design: ExperimentDesign, setup: RunSetup, arm: number): Mean {
  const tokensOf = memoized((tool: ToolSpec): number =>
    sum(
      convertTools([tool], targetOf(setup.model)).tools.map(({ definition }) =>
        estimateTokens(definition),
      ),
    ),
  );
  const affordable = Math.max(SAMPLE.least, SAMPLE.timesTools / setup.tools.length);
  const stride = Math.ceil(design.cases.length / Math.min(SAMPLE.most, affordable));
  const trials = design.cases
    .filter((_, index) => index % stride === 0)
    .map((test): Mean => {
      const run = trialRun(design, setup, { arm, test, repeat: 0 });
      const offer = new Set(run.options.offer);
      const toolTokens = sum(run.setup.tools.filter(({ id }) => offer.has(id)).map(tokensOf));
      const turns = turnsAsked(test, run.options.firstStep);
      const { limits, shortlist } = setup.guards;
      const steps = run.options.firstStep ? 1 : limits.steps;
      const firstTool = setup.tools.find(({ id }) => id === test.expect[0]?.tool);
      const isWithheld = design.plan.agent && !agentMayRun(firstTool, design.plan);
      const callsIn = ({ ordered, expect }: CaseTurn): number =>
        Math.min((ordered ? expect.length : Math.min(1, expect.length)) + 1, steps);
      const calls = isWithheld ? 1 : sum(turns.map(callsIn));
      // A search for more tools does not count as the first reply, so the run continues after it.
      const mostCalls =
        turns.length * (shortlist.on && offer.size > shortlist.tools ? limits.steps : steps);
      const asked =
        toolTokens +
        estimateTokens([
          wholeSystemOf(run.setup),
          test.history ?? [],
          test.prompt,
          ...(test.afterPrompt ?? []),
        ]);
      const replayed = ((REPLY_TOKENS + RESULT_TOKENS) * calls * (calls - 1)) / 2;
      return { toolTokens, inputTokens: asked * calls + replayed, calls, mostCalls };
    });
  const mean = (field: keyof Mean): number =>
    sum(trials.map((each) => each[field])) / trials.length;
  return {
    toolTokens: Math.round(mean("toolTokens")),
    inputTokens: mean("inputTokens"),
    calls: mean("calls"),
    mostCalls: mean("mostCalls"),
  };
}

type Cost = Omit<Estimate, "mocked">;
type Asking = { label: string; trials: number; calls: number; mostCalls: number };

/** `tokens` are those of one call, since some prices rise with the length of a request. */
export async function estimateCalls(
  model: ModelSettings,
  { label, trials, calls, mostCalls }: Asking,
  tokens: { input: number; output: number },
): Promise<Cost> {
  const price = await priceOf(
    { input_tokens: Math.round(tokens.input), output_tokens: tokens.output },
    model,
  );
  return {
    trials,
    modelCalls: { likely: calls, most: mostCalls },
    inputTokens: tokens.input * calls,
    costUsd: price && price * calls,
    unpriced: price === undefined && !isFree(model) ? [label] : [],
  };
}

export function sumEstimates(costs: Cost[]): Cost {
  const total = (of: (cost: Cost) => number): number => Math.round(sum(costs.map(of)));
  const priced = costs.flatMap(({ costUsd }) => costUsd ?? []);
  return {
    trials: total(({ trials }) => trials),
    modelCalls: {
      likely: total(({ modelCalls }) => modelCalls.likely),
      most: total(({ modelCalls }) => modelCalls.most),
    },
    inputTokens: total(({ inputTokens }) => inputTokens),
    costUsd: priced.length > 0 ? sum(priced) : undefined,
    unpriced: [...new Set(costs.flatMap(({ unpriced }) => unpriced))],
  };
}

/** `taken` are trials that have run already. */
export async function estimate(
  design: ExperimentDesign,
  setups: RunSetup[],
  taken: { position: number }[] = [],
): Promise<Cost> {
  const arms = setups.map((setup, arm) => {
    const done = taken.filter(({ position }) => placeOf(design, position).arm === arm).length;
    const trials = design.cases.length * design.plan.repeats - done;
    const { calls, mostCalls, inputTokens } = meanTrial(design, setup, arm);
    const label = design.plan.arms[arm]?.label ?? "";
    return estimateCalls(
      setup.model,
      { label, trials, calls: calls * trials, mostCalls: mostCalls * trials },
      { input: inputTokens / calls, output: REPLY_TOKENS },
    );
  });
  const costs = await Promise.all(arms);
  if (design.judge) {
    const calls = meanRubrics(design) * sum(costs.map(({ trials }) => trials));
    const asking = { label: "the judge", trials: 0, calls, mostCalls: calls };
    costs.push(await estimateCalls(design.judge, asking, JUDGE_TOKENS));
  }
  return sumEstimates(costs);
}
