import { createVertex } from "@ai-sdk/google-vertex";
import { createVertexAnthropic } from "@ai-sdk/google-vertex/anthropic";
import { anthropicFormat } from "./anthropic";
import { geminiFormat } from "./gemini";
import type { RequestFormat } from "./request-format";

// Given a key or a token, the SDK looks for no credentials. The connection adds the real ones.

export const vertexGeminiFormat: RequestFormat = {
  ...geminiFormat,
  languageModel: (id, { baseURL, ...transport }) =>
    createVertex({ ...transport, baseURL: `${baseURL}/publishers/google` })(id),
};

export const vertexClaudeFormat: RequestFormat = {
  ...anthropicFormat,
  languageModel: (id, { baseURL, apiKey, fetch }) =>
    createVertexAnthropic({
      baseURL: `${baseURL}/publishers/anthropic/models`,
      generateAuthToken: async () => apiKey,
      fetch,
    })(id),
};
