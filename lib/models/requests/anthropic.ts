import { createAnthropic } from "@ai-sdk/anthropic";
import { definitionsOf } from "@/lib/schema/targets/definition";
import type { RequestFormat } from "./request-format";

export const anthropicFormat: RequestFormat = {
  format: "anthropic",
  callId: /^[\w-]+$/,
  languageModel: (id, transport) => createAnthropic(transport)(id),
  providerOptions: ({ settings, workarounds }) => ({
    anthropic: {
      disableParallelToolUse: settings.parallelToolCalls === false || undefined,
      thinking: workarounds.has("thinking-prefix-changed")
        ? { blockBinding: { prefixMismatchBehavior: "drop_block" } }
        : undefined,
    },
  }),
  completeBody(body, { tools, settings }) {
    if (body.tools) body.tools = definitionsOf(tools.list, tools.target, settings.toolSearch);
  },
};
