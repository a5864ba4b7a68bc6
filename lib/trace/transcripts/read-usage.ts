import type { Json } from "@/lib/domain/json";
import type { Usage } from "@/lib/domain/model";
import { isObject, valueAt } from "@/lib/utils/json";

/** Anthropic and Bedrock count cached tokens apart from the input, and Gemini counts thoughts apart from the output. */
const CACHE_READ = ["cache_read_input_tokens", "cacheReadInputTokens"];
const CACHE_WRITE = ["cache_creation_input_tokens", "cacheWriteInputTokens"];
const THOUGHTS = ["thoughtsTokenCount", "thoughts_token_count"];

const INPUT = [
  "input_tokens",
  "prompt_tokens",
  "inputTokens",
  "promptTokens",
  "promptTokenCount",
  "prompt_token_count",
];
const OUTPUT = [
  "output_tokens",
  "completion_tokens",
  "outputTokens",
  "completionTokens",
  "candidatesTokenCount",
  "candidates_token_count",
];
const CACHED = [
  ...CACHE_READ,
  "prompt_tokens_details.cached_tokens",
  "input_tokens_details.cached_tokens",
  "input_token_details.cache_read",
  "cached_input_tokens",
  "cachedContentTokenCount",
];
const REASONING = [
  ...THOUGHTS,
  "completion_tokens_details.reasoning_tokens",
  "output_tokens_details.reasoning_tokens",
  "output_token_details.reasoning",
  "reasoning_output_tokens",
];

/** The token counts of a logged reply, in any provider's or framework's spelling. */
export function readUsage(usage: Json | undefined): Usage | undefined {
  if (!isObject(usage)) return undefined;
  const count = (paths: string[]): number =>
    paths
      .map((path) => valueAt(usage, ...path.split(".")))
      .find((value) => typeof value === "number") ?? 0;
  const counts = Object.entries({
    inputTokens: count(INPUT) + count(CACHE_READ) + count(CACHE_WRITE),
    outputTokens: count(OUTPUT) + count(THOUGHTS),
    cachedTokens: count(CACHED),
    cacheWriteTokens: count(CACHE_WRITE),
    reasoningTokens: count(REASONING),
  }).filter(([, tokens]) => tokens > 0);
  return counts.length > 0 ? Object.fromEntries(counts) : undefined;
}
