import type { Provider } from "./model";

/**
 * For each hosted provider, a current and cheap model with a known price. Whatever proposes a model
 * takes it from here, and a test fails once the provider's SDK announces that one will be shut down.
 */
export const SUGGESTED_MODELS = {
  openai: "gpt-5.4-mini",
  "openai-chat": "gpt-5.4-mini",
  anthropic: "claude-haiku-5-5",
  google: "gemini-3.5-flash-lite",
  bedrock: "us.anthropic.claude-haiku-4-5-20251001-v1:0",
  vertex: "gemini-3.5-flash-lite",
  openrouter: "openai/gpt-5.4-mini",
} as const satisfies Partial<Record<Provider, string>>;

export function suggestedModel(provider: Provider): string | undefined {
  const byProvider: Partial<Record<Provider, string>> = SUGGESTED_MODELS;
  return byProvider[provider];
}
