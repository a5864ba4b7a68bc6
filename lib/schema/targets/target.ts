export const TARGET_LABELS = {
  openai: "OpenAI",
  "openai-strict": "OpenAI strict",
  "openai-responses": "OpenAI Responses",
  "openai-responses-strict": "OpenAI Responses strict",
  anthropic: "Anthropic",
  "anthropic-strict": "Anthropic strict",
  gemini: "Gemini",
  "gemini-parameters": "Gemini parameters",
  ollama: "Ollama",
  llamacpp: "llama.cpp",
  mcp: "MCP",
} as const;

export type Target = keyof typeof TARGET_LABELS;

export const TARGETS = Object.keys(TARGET_LABELS) as Target[];
