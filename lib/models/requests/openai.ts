import { createOpenAI } from "@ai-sdk/openai";
import { chatFormat } from "./chat";
import type { RequestFormat } from "./request-format";

export const openaiChatFormat: RequestFormat = {
  ...chatFormat,
  languageModel: (id, transport) => createOpenAI(transport).chat(id),
};

export const responsesFormat: RequestFormat = {
  format: "responses",
  callId: /^.{1,64}$/,
  languageModel: (id, transport) => createOpenAI(transport).responses(id),
  providerOptions: ({ settings, workarounds }) => ({
    openai: {
      // OpenAI stores nothing, so the encrypted reasoning is sent back with the conversation.
      store: false,
      reasoningSummary: workarounds.has("reasoning-hidden") ? undefined : "auto",
      parallelToolCalls: settings.parallelToolCalls,
    },
  }),
  completeBody(body, { tools }) {
    if (!body.tools) return;
    // This API defaults to `strict: true`, which makes the model fill optional fields with "" and 0.
    body.tools = tools.list.map(({ name, description, schema, strict }) => ({
      type: "function",
      name,
      description,
      parameters: schema,
      strict,
    }));
  },
};
