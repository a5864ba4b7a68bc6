import { sum } from "simple-statistics";
import type { Budget, ExperimentDesign } from "@/lib/domain/experiment";
import type { Guards } from "@/lib/domain/guards";
import type { ModelSettings, StepReply, StepRequest } from "@/lib/domain/model";
import { isFree, modelLabel } from "@/lib/models/providers";
import { priceOf } from "@/lib/models/usage";
import { estimateTokens, estimateToolTokens } from "@/lib/schema/tokens";
import { InputError } from "@/lib/utils/errors";

/** The length of a usual reply. */
export const REPLY_TOKENS = 80;

/** Refuses a limit in dollars, of the budget or of one run, on a model whose price is unknown. */
export async function checkCostIsCountable(
  budget: Budget,
  uses: { model: ModelSettings; guards?: Guards }[],
  flag = "--price",
): Promise<void> {
  for (const { model, guards } of uses) {
    if ((budget.usd ?? guards?.limits.costUsd) === undefined || isFree(model)) continue;
    if ((await priceOf({ input_tokens: 1 }, model)) !== undefined) continue;
    throw new InputError(
      `The price of ${modelLabel(model)} is unknown, so a limit in dollars cannot be kept. Give the price in the model's settings (${flag} on the command line), or limit the model calls instead.`,
    );
  }
}

/** As `checkCostIsCountable`, for every model that an experiment asks. */
export async function checkDesignIsCountable(
  { plan, judge }: ExperimentDesign,
  budget: Budget = plan.budget,
): Promise<void> {
  await checkCostIsCountable(budget, plan.arms);
  if (judge) await checkCostIsCountable(budget, [{ model: judge }], "--judge-price");
}

/** The cost of a request with a reply of this length, by our own count of tokens. 0 with no price. */
export async function estimateCost(
  settings: ModelSettings,
  { system, messages, tools, repeats }: StepRequest,
  outputTokens: number,
): Promise<number> {
  if (isFree(settings)) return 0;
  const inputTokens = estimateTokens([system, messages]) + sum(tools.map(estimateToolTokens));
  // At worst, all of it is written to the prompt cache, which costs more than plain input.
  const written = repeats && { cache_write_tokens: inputTokens };
  const tokens = { input_tokens: inputTokens, output_tokens: outputTokens, ...written };
  return (await priceOf(tokens, settings)) ?? 0;
}

/** The cost of a call. If the provider's token counts are incomplete, our estimate is used. */
export async function costOfReply(
  settings: ModelSettings,
  request: StepRequest,
  { usage, error, parts }: StepReply,
): Promise<{ usd: number; isEstimated: boolean }> {
  const reported = usage.costUsd ?? 0;
  const isCounted = usage.costUsd !== undefined && usage.outputTokens !== undefined && !error;
  const wasRefused = error?.status !== undefined && parts.length === 0;
  if (isCounted || wasRefused) return { usd: reported, isEstimated: false };
  const estimated = await estimateCost(settings, request, estimateTokens(parts));
  return { usd: Math.max(reported, estimated), isEstimated: estimated > reported };
}
