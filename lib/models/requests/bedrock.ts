import { createAmazonBedrock } from "@ai-sdk/amazon-bedrock";
import type { JSONObject } from "@ai-sdk/provider";
import type { ModelSettings } from "@/lib/domain/model";
import { isObject, listAt, textAt } from "@/lib/utils/json";
import { toServerSentEvents } from "../streams/aws-event-stream";
import { addCachePoints } from "./prompt-cache";
import { claudeThinking } from "./reasoning";
import type { RequestFormat } from "./request-format";

/** Strict tools are converted as for Anthropic, whose own API has these too. */
const NOT_IN_CONVERSE = ["input_examples", "defer_loading", "cache_control"];

/** Bedrock's Converse API, which serves all of its models. */
export const bedrockFormat: RequestFormat = {
  format: "converse",
  callId: /^[\w.:-]{1,64}$/,
  languageModel: (id, transport) => createAmazonBedrock(transport)(id),
  providerOptions: ({ settings }) => ({
    bedrock: reasoningOptions(settings),
    anthropic: { disableParallelToolUse: settings.parallelToolCalls === false || undefined },
  }),
  completeBody(body, { tools, settings, reply }) {
    if (!isObject(body.toolConfig)) return;
    // With a forced tool, the SDK sends that one alone.
    body.toolConfig.tools = listAt(body.toolConfig, "tools").flatMap((placeholder) => {
      const tool = tools.byWireName.get(textAt(placeholder, "toolSpec", "name"));
      if (!tool) return [];
      const { name, description, schema, strict } = tool;
      const optional = { ...(description.trim() && { description }), ...(strict && { strict }) };
      return { toolSpec: { name, ...optional, inputSchema: { json: schema } } };
    });
    if (tools.list.some(({ definition }) => NOT_IN_CONVERSE.some((field) => field in definition))) {
      const message =
        "Bedrock's Converse API has no input examples, deferred loading or cache marks on a tool, so they were left out.";
      reply.noteQuirk("tool-options-ignored", message);
    }
    if (settings.parallelToolCalls === false && !settings.id.includes("claude")) {
      reply.noteQuirk(
        "setting-ignored",
        "On Bedrock, only Claude has a switch for parallel calls.",
      );
    }
  },
  markCache: addCachePoints,
  toServerSentEvents,
};

function reasoningOptions(settings: ModelSettings): JSONObject {
  const { id, reasoning } = settings;
  if (id.includes("claude")) {
    const { thinking, effort } = claudeThinking(settings);
    // The SDK sends nothing for `disabled`, which would leave the newer models thinking.
    return reasoning === "none"
      ? { additionalModelRequestFields: { thinking } }
      : { reasoningConfig: { ...thinking, maxReasoningEffort: effort } };
  }
  if (!reasoning || reasoning === "none") return {};
  const maxReasoningEffort = reasoning === "minimal" ? "low" : reasoning;
  return { reasoningConfig: { type: "enabled", maxReasoningEffort } };
}
