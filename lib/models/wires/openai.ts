import { createOpenAI } from "@ai-sdk/openai";
import { chatWire } from "../chat/chat-wire";
import type { Wire } from "./wire";

export const openaiChatWire: Wire = {
  ...chatWire,
  languageModel: (id, transport) => createOpenAI(transport).chat(id),
};

export const responsesWire: Wire = {
  format: "responses",
  callId: /^.{1,64}$/,
  languageModel: (id, transport) => createOpenAI(transport).responses(id),
  options: ({ settings, remedies }) => ({
    openai: {
      // Nothing is kept at OpenAI, so reasoning travels with the conversation, encrypted.
      store: false,
      reasoningSummary: remedies.has("reasoning-hidden") ? undefined : "auto",
      parallelToolCalls: settings.parallelToolCalls,
    },
  }),
  completeBody(body, { tools }) {
    if (!body.tools) return;
    // Left out, `strict` turns itself on here and fills optional fields with "" and 0.
    body.tools = tools.list.map(({ name, description, schema, strict }) => ({
      type: "function",
      name,
      description,
      parameters: schema,
      strict,
    }));
  },
};
