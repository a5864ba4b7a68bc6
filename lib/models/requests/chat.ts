import type { JsonObject } from "@/lib/domain/json";
import type { Reasoning } from "@/lib/domain/reasoning";
import { isObject, textAt } from "@/lib/utils/json";
import { refusesToolsWhileReasoning } from "./reasoning";
import type { RequestFormat, StepContext } from "./request-format";
import { REASONING_OFF } from "./workarounds";

/** Shared by OpenAI's Chat Completions and all OpenAI-compatible servers. */
export const chatFormat: Omit<RequestFormat, "languageModel"> = {
  format: "chat",
  callId: /^.{1,40}$/,
  completeBody,
};

/** The `reasoning_effort` to send. */
export function chatEffort({
  settings,
  tools,
  workarounds,
  reply,
}: StepContext): Reasoning | undefined {
  if (workarounds.has("effort-refused")) return undefined;
  const mustBeOff = workarounds.has("reasoning-off") || refusesToolsWhileReasoning(settings);
  if (!mustBeOff || tools.list.length === 0) return settings.reasoning;
  reply.noteQuirk("reasoning-off", REASONING_OFF);
  return "none";
}

function completeBody(
  body: JsonObject,
  { tools, settings, workarounds, reply }: StepContext,
): void {
  if (workarounds.has("usage-refused")) delete body.stream_options;
  const renamesCap = workarounds.has("max-tokens-renamed") || /^(gpt-[5-9]|o\d)/.test(settings.id);
  if (body.max_tokens && renamesCap) {
    body.max_completion_tokens = body.max_tokens;
    delete body.max_tokens;
  }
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
