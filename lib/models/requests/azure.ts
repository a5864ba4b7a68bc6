import { createAzure } from "@ai-sdk/azure";
import { responsesFormat } from "./openai";
import type { RequestFormat } from "./request-format";

/** Azure's Responses API. A model's id is the name of its deployment. */
export const azureFormat: RequestFormat = {
  ...responsesFormat,
  languageModel: (id, transport) => createAzure(transport).responses(id),
  // The base URL already says which version of the API is meant.
  path: "/responses",
  // The SDK reads a request's options under either name, but a part's only under this one.
  adaptAssistantMessage: ({ content }) => ({
    role: "assistant",
    content: content.map((part) => ({
      ...part,
      providerOptions: { azure: part.providerOptions?.openai ?? {} },
    })),
  }),
};
