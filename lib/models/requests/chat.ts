import type { JsonObject } from "@/lib/domain/json";
import { isObject, textAt } from "@/lib/utils/json";
import type { RequestFormat, StepContext } from "./request-format";

/** Shared by OpenAI's Chat Completions and all OpenAI-compatible servers. */
export const chatFormat: Omit<RequestFormat, "languageModel"> = {
  format: "chat",
  callId: /^.{1,40}$/,
  completeBody,
};

function completeBody(
  body: JsonObject,
  { tools, settings, workarounds, reply }: StepContext,
): void {
  if (workarounds.has("usage-refused")) delete body.stream_options;
  if (!body.tools) return;
  let sent = tools.list;
  if (settings.provider === "llamacpp" && isObject(body.tool_choice)) {
    const forced = textAt(body.tool_choice, "function", "name");
    sent = sent.filter(({ name }) => name === forced);
    body.tool_choice = "required";
    const message = `llama.cpp ignores a named tool choice, so it was sent ${forced} alone, as required.`;
    reply.noteQuirk("named-choice-emulated", message);
  }
  body.tools = sent.map(({ definition }) => definition);
  if (settings.parallelToolCalls !== undefined) {
    body.parallel_tool_calls = settings.parallelToolCalls;
  }
}
