import type { AnthropicLanguageModelOptions } from "@ai-sdk/anthropic";
import type { GoogleLanguageModelOptions } from "@ai-sdk/google";
import type { JSONObject } from "@ai-sdk/provider";
import type { ModelSettings, Provider } from "@/lib/domain/model";
import type { Reasoning } from "@/lib/domain/reasoning";

type Asked = Pick<ModelSettings, "id" | "reasoning">;

/** For the models that take a number of tokens. Claude's least is 1,024, and Gemini Flash's most 24,576. */
const BUDGETS: Record<Reasoning, number> = {
  none: 0,
  minimal: 1024,
  low: 2048,
  medium: 8192,
  high: 16_384,
  xhigh: 24_576,
  max: 24_576,
};

/** The version after a family's name in an id, such as 4.5 for `us.anthropic.claude-haiku-4-5-20251001-v1:0`. */
function versionOf(family: "claude" | "gemini" | "gpt", id: string): number | undefined {
  const pattern = new RegExp(`${family}-(?:[a-z]+-)?(\\d)(?:[.-](\\d))?(?!\\w{2})`);
  const [, major, minor = 0] = id.match(pattern) ?? [];
  return major === undefined ? undefined : Number(`${major}.${minor}`);
}

/** Claude takes an effort from version 4.6, and a budget before that. From version 5 it thinks by default. */
export function claudeThinking({
  id,
  reasoning,
}: Asked): Pick<AnthropicLanguageModelOptions, "thinking" | "effort"> {
  const version = versionOf("claude", id);
  // Without `display`, the newer models send their thinking with no text.
  const adaptive = { type: "adaptive", display: "summarized" } as const;
  if (!reasoning) return version && version >= 5 ? { thinking: adaptive } : {};
  if (reasoning === "none") return { thinking: { type: "disabled" } };
  // Other makers' servers that speak this API know only the budget.
  const takesBudget = version ? version < 4.6 : !id.includes("claude");
  if (takesBudget) return { thinking: { type: "enabled", budgetTokens: BUDGETS[reasoning] } };
  return { thinking: adaptive, effort: reasoning === "minimal" ? "low" : reasoning };
}

/** Gemini takes a level from version 3, and a budget before that. `none` is the least that a model allows. */
export function geminiThinking({
  id,
  reasoning,
}: Asked): GoogleLanguageModelOptions["thinkingConfig"] {
  if (!reasoning) return {};
  const version = versionOf("gemini", id) ?? Number.POSITIVE_INFINITY;
  const isPro = id.includes("-pro");
  if (version < 3) return { thinkingBudget: Math.max(BUDGETS[reasoning], isPro ? 128 : 0) };
  if (reasoning === "xhigh" || reasoning === "max") return { thinkingLevel: "high" };
  if (reasoning !== "none" && reasoning !== "minimal") return { thinkingLevel: reasoning };
  return { thinkingLevel: isPro || version >= 3.7 ? "low" : "minimal" };
}

export function bedrockReasoning(settings: Asked): JSONObject {
  const { id, reasoning } = settings;
  if (id.includes("claude")) {
    const { thinking, effort } = claudeThinking(settings);
    // The SDK sends nothing for `disabled`, which would leave the newer models thinking.
    return reasoning === "none"
      ? { additionalModelRequestFields: { thinking } }
      : { reasoningConfig: { ...thinking, maxReasoningEffort: effort } };
  }
  if (!reasoning || reasoning === "none") return {};
  const maxReasoningEffort = reasoning === "minimal" ? "low" : reasoning;
  return { reasoningConfig: { type: "enabled", maxReasoningEffort } };
}

/** The fields of a Chat Completions request. */
export function chatReasoning(provider: Provider, effort: Reasoning | undefined): JSONObject {
  if (!effort) return {};
  if (provider === "openrouter") return { reasoning: { effort } };
  if (provider !== "llamacpp") return { reasoning_effort: effort };
  // llama.cpp leaves reasoning to the chat template, and templates know it by either name.
  const isOn = effort !== "none";
  return {
    chat_template_kwargs: { enable_thinking: isOn, reasoning_effort: isOn ? effort : "low" },
  };
}

/** From GPT-5.6, Chat Completions refuses tools unless reasoning is off. */
export function refusesToolsWhileReasoning({ id, reasoning }: Asked): boolean {
  return !reasoning && id.startsWith("gpt-") && (versionOf("gpt", id) ?? 0) >= 5.6;
}
