import { createAnthropic } from "@ai-sdk/anthropic";
import { definitionsOf } from "@/lib/schema/targets/definition";
import { markAnthropicCache } from "./prompt-cache";
import { claudeThinking } from "./reasoning";
import type { RequestFormat } from "./request-format";

export const anthropicFormat: RequestFormat = {
  format: "anthropic",
  callId: /^[\w-]+$/,
  languageModel: (id, transport) => createAnthropic(transport)(id),
  providerOptions: ({ settings, workarounds }) => {
    const { thinking, effort } = claudeThinking(settings);
    const dropping = { ...thinking, blockBinding: { prefixMismatchBehavior: "drop_block" } };
    return {
      anthropic: {
        disableParallelToolUse: settings.parallelToolCalls === false || undefined,
        thinking: workarounds.has("thinking-prefix-changed") ? dropping : thinking,
        effort,
      },
    };
  },
  markCache: markAnthropicCache,
  completeBody(body, { tools, settings }) {
    if (body.tools) body.tools = definitionsOf(tools.list, tools.target, settings.toolSearch);
  },
};
