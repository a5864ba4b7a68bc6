import { sum } from "simple-statistics";
import type { Design, Estimate } from "@/lib/domain/experiment";
import type { RunSetup } from "@/lib/domain/run";
import type { ToolSpec } from "@/lib/domain/tool";
import { PROVIDERS, targetOf } from "@/lib/models/providers";
import { priceOf } from "@/lib/models/usage";
import { convertTools } from "@/lib/schema/targets/convert";
import { estimateTokens } from "@/lib/schema/tokens";
import { trialCount, trialRun } from "./trial-run";

const REPLY_TOKENS = 80;
const RESULT_TOKENS = 250;
/** Enough cases to stand for the rest. */
const SAMPLE = 200;

type Mean = { toolTokens: number; inputTokens: number; calls: number; mostCalls: number };

/** What a trial of this arm is likely to take. */
export function meanTrial(design: Design, setup: RunSetup, arm: number): Mean {
  const known = new WeakMap<ToolSpec, number>();
  const tokensOf = (tool: ToolSpec): number => {
    const tokens =
      known.get(tool) ??
      sum(
        convertTools([tool], targetOf(setup.model)).tools.map(({ definition }) =>
          estimateTokens(definition),
        ),
      );
    known.set(tool, tokens);
    return tokens;
  };
  const stride = Math.ceil(design.cases.length / SAMPLE);
  const trials = design.cases
    .filter((_, index) => index % stride === 0)
    .map((test): Mean => {
      const run = trialRun(design, setup, { arm, test, repeat: 0 });
      const offer = new Set(run.options.offer);
      const toolTokens = sum(run.setup.tools.filter(({ id }) => offer.has(id)).map(tokensOf));
      const rounds = test.ordered ? test.expect.length : Math.min(1, test.expect.length);
      const mostCalls = run.options.firstStep ? 1 : setup.guards.limits.steps;
      const calls = Math.min(rounds + 1, mostCalls);
      const asked =
        toolTokens + estimateTokens([run.setup.system, test.history ?? [], test.prompt]);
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

export async function estimate(
  design: Design,
  setups: RunSetup[],
): Promise<Omit<Estimate, "mocked">> {
  const each = design.cases.length * design.plan.repeats;
  const arms = await Promise.all(
    setups.map(async (setup, arm) => {
      const mean = meanTrial(design, setup, arm);
      // Priced by the call, since some prices rise with the length of one request.
      const call = {
        input_tokens: Math.round(mean.inputTokens / mean.calls),
        output_tokens: REPLY_TOKENS,
      };
      const { provider } = setup.model;
      const isFree = provider === "builtin" || PROVIDERS[provider].startHint !== undefined;
      const price = await priceOf(call, setup.model);
      return { ...mean, label: design.plan.arms[arm]?.label ?? "", isFree, price };
    }),
  );
  const total = (of: (arm: (typeof arms)[number]) => number): number => sum(arms.map(of)) * each;
  return {
    trials: trialCount(design),
    modelCalls: {
      likely: Math.round(total(({ calls }) => calls)),
      most: Math.round(total(({ mostCalls }) => mostCalls)),
    },
    inputTokens: Math.round(total(({ inputTokens }) => inputTokens)),
    costUsd: arms.some(({ price }) => price !== undefined)
      ? total(({ price = 0, calls }) => price * calls)
      : undefined,
    unpriced: arms
      .filter(({ price, isFree }) => price === undefined && !isFree)
      .map(({ label }) => label),
  };
}
