import type { LanguageModelV3Usage } from "@ai-sdk/provider";
import type { Usage as PricedTokens } from "@pydantic/genai-prices";
import type { ModelSettings, Provider, Usage } from "@/lib/domain/model";
import { endpointOf, PROVIDERS } from "./providers";

const PRICE_LISTS: Partial<Record<Provider, string>> = {
  openai: "openai",
  "openai-chat": "openai",
  anthropic: "anthropic",
  google: "google",
  openrouter: "openrouter",
};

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
  if (settings.provider === "openrouter" && typeof raw?.cost === "number") return raw.cost;
  const tokens = {
    input_tokens: inputTokens.total,
    cache_read_tokens: inputTokens.cacheRead,
    cache_write_tokens: inputTokens.cacheWrite,
    output_tokens: outputTokens.total,
  };
  return priceOf(tokens, settings);
}

/** The list price of one request, where it is known. */
export async function priceOf(
  tokens: PricedTokens,
  settings: ModelSettings,
): Promise<number | undefined> {
  const providerId = PRICE_LISTS[settings.provider];
  const providerApiUrl = endpointOf(settings);
  const isHosted = !PROVIDERS[settings.provider].startHint && providerApiUrl?.startsWith("https:");
  if (!providerId && !isHosted) return undefined;
  const { calcPrice, findProvider } = await import("@pydantic/genai-prices");
  // Never by the model's name alone: another host charges another price for the same model.
  const provider = findProvider(providerId ? { providerId } : { providerApiUrl });
  if (!provider) return undefined;
  try {
    return calcPrice(tokens, settings.id, { providerId: provider.id })?.total_price;
  } catch {
    // Counts that contradict each other have no price.
    return undefined;
  }
}
