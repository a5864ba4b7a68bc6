import type { MatchLogic, ModelInfo, Usage as PricedTokens } from "@pydantic/genai-prices";
import type { Json } from "@/lib/domain/json";
import type { ModelSettings, Provider, Usage } from "@/lib/domain/model";
import { isNumeric, roundedNumber, valueAt } from "@/lib/utils/json";
import { endpointOf, PROVIDERS } from "./providers";

const PRICE_LISTS: Partial<Record<Provider, string>> = {
  openai: "openai",
  "openai-chat": "openai",
  anthropic: "anthropic",
  google: "google",
  openrouter: "openrouter",
  azure: "azure",
  bedrock: "aws",
  vertex: "google",
};

/** The end of a model id that names its release, such as `-20250929`, `-preview-05-06` or `-v1:0`. */
const RELEASE_SUFFIX = /([-@](latest|preview|exp|v\d:\d|\d{8}|(\d{4}-)?\d\d-(\d{4}|\d\d)|0\d\d))+$/;

/** Token counts as a provider reports them. `input` includes cached tokens, and `output` includes reasoning. */
export type TokenCounts = {
  input: number;
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
  /** Of `cacheWrite`, those kept for an hour, which cost more. */
  cacheWriteHour?: number;
  reasoning?: number;
  /** OpenRouter's own figure for the cost. */
  billedUsd?: Json;
};

export function countAt(usage: Json | undefined, ...path: string[]): number {
  return Number(valueAt(usage, ...path)) || 0;
}

/** OpenAI's two APIs report the same counts, but name input and output differently. */
export function readOpenAiUsage(
  usage: Json | undefined,
  input: string,
  output: string,
): TokenCounts {
  return {
    input: countAt(usage, input),
    output: countAt(usage, output),
    cacheRead: countAt(usage, `${input}_details`, "cached_tokens"),
    cacheWrite: countAt(usage, `${input}_details`, "cache_write_tokens"),
    reasoning: countAt(usage, `${output}_details`, "reasoning_tokens"),
    billedUsd: valueAt(usage, "cost"),
  };
}

/** A count of zero is treated as not reported, and is left out. */
export async function usageOf(
  counts: TokenCounts | undefined,
  settings: ModelSettings,
): Promise<Usage> {
  if (!counts) return {};
  const usage: Usage = {};
  if (counts.input) usage.inputTokens = counts.input;
  if (counts.output) usage.outputTokens = counts.output;
  if (counts.cacheRead) usage.cachedTokens = counts.cacheRead;
  if (counts.cacheWrite) usage.cacheWriteTokens = counts.cacheWrite;
  if (counts.reasoning) usage.reasoningTokens = counts.reasoning;
  if (!counts.input) return usage;
  const tokens = {
    input_tokens: counts.input,
    cache_read_tokens: counts.cacheRead,
    cache_write_tokens: counts.cacheWrite,
    cache_write_1h_tokens: counts.cacheWriteHour || undefined,
    output_tokens: counts.output,
  };
  const billed = settings.provider === "openrouter" && !settings.price && counts.billedUsd;
  const costUsd = isNumeric(billed) ? roundedNumber(billed) : await priceOf(tokens, settings);
  return costUsd === undefined ? usage : { ...usage, costUsd };
}

function withoutRelease(id: string): string {
  return id.trim().toLowerCase().replace(RELEASE_SUFFIX, "");
}

function isNamedBy(rule: MatchLogic, id: string): boolean {
  if ("or" in rule) return rule.or.some((each) => isNamedBy(each, id));
  if ("and" in rule) return rule.and.some((each) => isNamedBy(each, id));
  if ("regex" in rule) return new RegExp(`^(?:${rule.regex})$`).test(id);
  return Object.values(rule).some((name) => withoutRelease(name) === withoutRelease(id));
}

/** The price table also matches by prefix, which would give a newer model an older one's price. */
function isSameModel(listed: ModelInfo, id: string): boolean {
  // The id of a fine-tuned model ends in names that its owner chose.
  return id.startsWith("ft:") || isNamedBy({ or: [{ equals: listed.id }, listed.match] }, id);
}

/** The cost of one request, at the price that the user gave or else the list price, if there is one. */
export async function priceOf(
  tokens: PricedTokens,
  settings: ModelSettings,
): Promise<number | undefined> {
  const { price } = settings;
  if (price) {
    const { input_tokens: input = 0, output_tokens: output = 0 } = tokens;
    return (input * price.input + output * price.output) / 1e6;
  }
  const providerId = PRICE_LISTS[settings.provider];
  const providerApiUrl = endpointOf(settings);
  const isHosted = !PROVIDERS[settings.provider].startHint && providerApiUrl?.startsWith("https:");
  if (!providerId && !isHosted) return undefined;
  const { calcPrice, findProvider } = await import("@pydantic/genai-prices");
  // Never by the model's name alone: another host charges another price for the same model.
  const provider = findProvider(providerId ? { providerId } : { providerApiUrl });
  if (!provider) return undefined;
  try {
    const found = calcPrice(tokens, settings.id, { providerId: provider.id });
    return found && isSameModel(found.model, settings.id) ? found.total_price : undefined;
  } catch {
    // Counts that contradict each other have no price.
    return undefined;
  }
}
