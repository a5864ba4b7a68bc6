import { estimateToolTokens } from "@/lib/schema/tokens";
import { code, listed } from "@/lib/utils/phrases";
import type { LintRule } from "../rule";

const LARGE = 10_000;
const VERY_LARGE = 40_000;
/** Ollama's context on most machines, past which it silently drops the start of the prompt. */
const OLLAMA_CONTEXT = 4_096;

export const tokenBudget: LintRule = {
  id: "token-budget",
  harm: "waste",
  why: "Every definition is sent, and paid for, at every step, and uses up the context window.",
  howToFix:
    "Shorten the largest definitions, merge similar tools, or turn off what this agent does not need.",
  check({ tools, provider }) {
    const sizes = tools.map((tool) => ({ name: tool.name, tokens: estimateToolTokens(tool) }));
    const total = sizes.reduce((sum, { tokens }) => sum + tokens, 0);
    const overflows = provider?.target === "ollama" && total > OLLAMA_CONTEXT;
    if (total <= LARGE && !overflows) return [];
    const largest = sizes
      .sort((a, b) => b.tokens - a.tokens)
      .slice(0, 3)
      .map(({ name, tokens }) => `${code(name)} (${tokens.toLocaleString("en")})`);
    const context = overflows ? ", more than Ollama's default context" : "";
    return [
      {
        severity: overflows || total > VERY_LARGE ? "warning" : "note",
        tools: [],
        message: `The definitions take an estimated ${total.toLocaleString("en")} tokens a step${context}. Largest: ${listed(largest)}.`,
      },
    ];
  },
};
