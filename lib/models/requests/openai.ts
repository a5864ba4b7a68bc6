import { createOpenAI } from "@ai-sdk/openai";
import { definitionsOf } from "@/lib/schema/targets/definition";
import { chatEffort, chatFormat } from "./chat";
import type { RequestFormat } from "./request-format";

export const openaiChatFormat: RequestFormat = {
  ...chatFormat,
  languageModel: (id, transport) => createOpenAI(transport).chat(id),
  providerOptions: (context) => ({ openai: { reasoningEffort: chatEffort(context) } }),
};

export const responsesFormat: RequestFormat = {
  format: "responses",
  callId: /^.{1,64}$/,
  languageModel: (id, transport) => createOpenAI(transport).responses(id),
  providerOptions: ({ settings, workarounds }) => ({
    openai: {
      // OpenAI stores nothing, so the encrypted reasoning is sent back with the conversation.
      store: false,
      reasoningEffort: workarounds.has("effort-refused") ? undefined : settings.reasoning,
      // The SDK goes by the id, but a deployment or a gateway's alias may have any name.
      forceReasoning: (settings.reasoning && !workarounds.has("effort-refused")) || undefined,
      reasoningSummary: workarounds.has("reasoning-hidden") ? undefined : "auto",
      parallelToolCalls: settings.parallelToolCalls,
    },
  }),
  completeBody(body, { tools }) {
    if (body.tools) body.tools = definitionsOf(tools.list, tools.target);
  },
};
