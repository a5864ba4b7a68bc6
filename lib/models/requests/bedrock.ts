import { createAmazonBedrock } from "@ai-sdk/amazon-bedrock";
import { isObject, listAt, textAt } from "@/lib/utils/json";
import { toServerSentEvents } from "../streams/aws-event-stream";
import { addCachePoints } from "./prompt-cache";
import { bedrockReasoning } from "./reasoning";
import type { RequestFormat } from "./request-format";

/** Strict tools are converted as for Anthropic, whose own API has these too. */
const NOT_IN_CONVERSE = ["input_examples", "defer_loading", "cache_control"];

/** Bedrock's Converse API, which serves all of its models. */
export const bedrockFormat: RequestFormat = {
  format: "converse",
  callId: /^[\w.:-]{1,64}$/,
  languageModel: (id, transport) => createAmazonBedrock(transport)(id),
  providerOptions: ({ settings }) => ({
    bedrock: bedrockReasoning(settings),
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
