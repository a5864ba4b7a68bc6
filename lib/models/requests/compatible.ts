import { OpenAICompatibleChatLanguageModel } from "@ai-sdk/openai-compatible";
import type { JSONObject } from "@ai-sdk/provider";
import { textAt, valueAt } from "@/lib/utils/json";
import { chatEffort, chatFormat } from "./chat";
import { markOpenRouterCache } from "./prompt-cache";
import { chatReasoning } from "./reasoning";
import type { AssistantMessage, RequestFormat } from "./request-format";
import type { Workaround } from "./workarounds";

const PLACEHOLDER_SIGNATURE = {
  extra_content: { google: { thought_signature: "skip_thought_signature_validator" } },
};

export const compatibleFormat: RequestFormat = {
  ...chatFormat,
  languageModel: (id, { baseURL, fetch }) =>
    new OpenAICompatibleChatLanguageModel(id, {
      provider: "compatible.chat",
      url: ({ path }) => baseURL + path,
      headers: () => ({}),
      includeUsage: true,
      fetch,
    }),
  // The SDK copies the options that it does not know into the body.
  providerOptions: (context) => ({
    compatible: chatReasoning(context.settings.provider, chatEffort(context)),
  }),
  markCache: markOpenRouterCache,
  adaptAssistantMessage,
};

/** Reasoning is sent back in the field that it came in, since servers reject each other's fields. */
function adaptAssistantMessage(
  { content }: AssistantMessage,
  workarounds: ReadonlySet<Workaround>,
): AssistantMessage {
  const fields: JSONObject = {};
  for (const part of content) {
    if (part.type !== "reasoning") continue;
    const field = textAt(part.providerOptions, "chat", "field");
    if (field) fields[field] = textAt(fields, field) + part.text;
    fields.reasoning_details ??= valueAt(part.providerOptions, "chat", "details");
  }
  if (workarounds.has("reasoning-missing")) fields.reasoning_content ??= "";
  const firstCall = content.find((part) => part.type === "tool-call");
  if (firstCall && workarounds.has("signature-missing")) {
    firstCall.providerOptions ??= { openaiCompatible: PLACEHOLDER_SIGNATURE };
  }
  return {
    role: "assistant",
    content: content.filter((part) => part.type !== "reasoning"),
    providerOptions: { openaiCompatible: fields },
  };
}
