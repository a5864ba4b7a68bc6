import type { LanguageModelV3Usage } from "@ai-sdk/provider";
import type { MatchLogic, ModelInfo, Usage as PricedTokens } from "@pydantic/genai-prices";
import type { ModelSettings, Provider, Usage } from "@/lib/domain/model";
import { isNumeric, roundedNumber } from "@/lib/utils/json";
import { endpointOf, PROVIDERS } from "./providers";

const PRICE_LISTS: Partial<Record<Provider, string>> = {
  openai: "openai",
  "openai-chat": "openai",
  anthropic: "anthropic",
  google: "google",
  openrouter: "openrouter",
};

/** What sets one release of a model apart from another, such as `-20250929` or `-preview-05-06`. */
const RELEASE_SUFFIX = /([-@](latest|preview|exp|\d{8}|(\d{4}-)?\d\d-(\d{4}|\d\d)|0\d\d))+$/;

/** The SDK writes zero for a count that it was not given, and no request has zero input. */
export async function usageOf(
  reported: LanguageModelV3Usage | undefined,
  settings: ModelSettings,
): Promise<Usage> {
  if (!reported) return {};
  const { inputTokens: input, outputTokens: output } = reported;
  const usage: Usage = {};
  if (input.total) usage.inputTokens = input.total;
  if (output.total) usage.outputTokens = output.total;
  if (input.cacheRead) usage.cachedTokens = input.cacheRead;
  if (output.reasoning) usage.reasoningTokens = output.reasoning;
  const costUsd = input.total ? await costOf(reported, settings) : undefined;
  return costUsd === undefined ? usage : { ...usage, costUsd };
}

async function costOf(
  { inputTokens, outputTokens, raw }: LanguageModelV3Usage,
  settings: ModelSettings,
): Promise<number | undefined> {
  const billed = settings.provider === "openrouter" && !settings.price ? raw?.cost : undefined;
  if (isNumeric(billed)) return roundedNumber(billed);
  const tokens = {
    input_tokens: inputTokens.total,
    cache_read_tokens: inputTokens.cacheRead,
    cache_write_tokens: inputTokens.cacheWrite,
    output_tokens: outputTokens.total,
  };
  return priceOf(tokens, settings);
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
