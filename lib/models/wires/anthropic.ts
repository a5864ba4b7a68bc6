import { createAnthropic } from "@ai-sdk/anthropic";
import type { Wire } from "./wire";

export const anthropicWire: Wire = {
  format: "anthropic",
  callId: /^[\w-]+$/,
  languageModel: (id, transport) => createAnthropic(transport)(id),
  options: ({ settings, remedies }) => ({
    anthropic: {
      disableParallelToolUse: settings.parallelToolCalls === false || undefined,
      thinking: remedies.has("thinking-prefix-changed")
        ? { blockBinding: { prefixMismatchBehavior: "drop_block" } }
        : undefined,
    },
  }),
  completeBody(body, { tools }) {
    if (body.tools) body.tools = tools.list.map(({ definition }) => definition);
  },
};
