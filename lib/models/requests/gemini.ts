import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { geminiThinking } from "./reasoning";
import type { RequestFormat } from "./request-format";

export const geminiFormat: RequestFormat = {
  format: "gemini",
  callId: /^.+$/,
  languageModel: (id, transport) => createGoogleGenerativeAI(transport)(id),
  providerOptions: ({ settings, workarounds }) => ({
    google: workarounds.has("reasoning-hidden")
      ? {}
      : { thinkingConfig: { includeThoughts: true, ...geminiThinking(settings) } },
  }),
  completeBody(body, { tools, settings, reply }) {
    if (!body.tools) return;
    body.tools = [{ functionDeclarations: tools.list.map(({ definition }) => definition) }];
    if (settings.parallelToolCalls === false) {
      reply.noteQuirk("setting-ignored", "Gemini has no switch for parallel calls.");
    }
  },
};
