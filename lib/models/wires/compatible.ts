import { OpenAICompatibleChatLanguageModel } from "@ai-sdk/openai-compatible";
import type { JSONObject } from "@ai-sdk/provider";
import { textAt, valueAt } from "@/lib/utils/json";
import { chatWire } from "../chat/chat-wire";
import { finishChat } from "../chat/finish-chat";
import type { AssistantMessage } from "../remote/build-prompt";
import type { Draft } from "../remote/draft";
import type { Remedy } from "../remote/remedies";
import type { ChunkReader, Wire } from "./wire";

const PLACEHOLDER_SIGNATURE = {
  extra_content: { google: { thought_signature: "skip_thought_signature_validator" } },
};

export const compatibleWire: Wire = {
  ...chatWire,
  languageModel: (id, { baseURL, fetch }) =>
    new OpenAICompatibleChatLanguageModel(id, {
      provider: "compatible.chat",
      url: ({ path }) => baseURL + path,
      headers: () => ({}),
      includeUsage: true,
      fetch,
    }),
  shapeTurn,
  readChunks,
};

/** The SDK would only hand these few fields back, through streams that take a third of a step's CPU. */
function readChunks(draft: Draft): ChunkReader {
  const { take, end } = chatWire.readChunks(draft);
  return {
    take,
    end(sawDone) {
      for (const chunk of end(sawDone)) finishChat(draft, chunk);
      return [];
    },
  };
}

/** Reasoning goes back under the field that it came in, since servers refuse each other's. */
function shapeTurn({ content }: AssistantMessage, remedies: ReadonlySet<Remedy>): AssistantMessage {
  const fields: JSONObject = {};
  for (const part of content) {
    if (part.type !== "reasoning") continue;
    const field = textAt(part.providerOptions, "chat", "field");
    if (field) fields[field] = textAt(fields, field) + part.text;
    fields.reasoning_details ??= valueAt(part.providerOptions, "chat", "details");
  }
  const firstCall = content.find((part) => part.type === "tool-call");
  if (firstCall && remedies.has("signature-missing")) {
    firstCall.providerOptions ??= { openaiCompatible: PLACEHOLDER_SIGNATURE };
  }
  return {
    role: "assistant",
    content: content.filter((part) => part.type !== "reasoning"),
    providerOptions: { openaiCompatible: fields },
  };
}
