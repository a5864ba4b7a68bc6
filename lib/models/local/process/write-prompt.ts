import type { Json, JsonObject } from "@/lib/domain/json";
import { listAt, parseJson, stringifyJson, textAt } from "@/lib/utils/json";

export const CALL_START = "<tool_call>";
export const CALL_END = "</tool_call>";

/** Without this, a model that was not trained on tool results only repeats its call. */
const ANSWER_REMINDER = "Now answer my request in words, if this result is enough.";

/** Qwen3 and many others are trained on JSON between these tags. Some put XML there instead. */
function usesJsonCallTags(template: string): boolean {
  return template.includes(CALL_START) && !/<function=|<arg_key>/.test(template);
}

/** What a chat template is given for a Chat Completions request. */
export function templateInput(body: JsonObject, template: string): JsonObject {
  const tools = body.tool_choice === "none" ? [] : listAt(body, "tools");
  const messages = listAt(body, "messages");
  const conversation: JsonObject = usesJsonCallTags(template)
    ? { messages: messages.map(withParsedCalls), ...(tools.length > 0 && { tools }) }
    : { messages: asPlainMessages(messages, tools) };
  // Thinking takes minutes on a CPU.
  return { ...conversation, add_generation_prompt: true, enable_thinking: false };
}

/** A tool choice is forced by prefilling the start of the reply. */
export function replyPrefix(body: JsonObject): string {
  const name = textAt(body, "tool_choice", "function", "name");
  if (name) return `${CALL_START}\n{"name": ${stringifyJson(name)}, "arguments":`;
  return body.tool_choice === "required" ? `${CALL_START}\n{"name": "` : "";
}

function callsIn(message: Json): JsonObject[] {
  return listAt(message, "tool_calls").map((call) => ({
    name: textAt(call, "function", "name"),
    arguments: parseJson(textAt(call, "function", "arguments")) ?? {},
  }));
}

function withParsedCalls(message: Json): JsonObject {
  const calls = callsIn(message).map((call) => ({ type: "function", function: call }));
  return {
    role: textAt(message, "role"),
    content: textAt(message, "content"),
    ...(calls.length > 0 && { tool_calls: calls }),
  };
}

/** For any other template, tools, calls and results become text, in messages with alternating roles. */
function asPlainMessages(messages: Json[], tools: Json[]): JsonObject[] {
  const plain: { role: string; content: string }[] = [];
  function add(role: string, content: string): void {
    const last = plain.at(-1);
    if (last?.role === role) last.content += `\n\n${content}`;
    else plain.push({ role, content });
  }

  if (tools.length > 0) add("system", toolsText(tools));
  for (const message of messages) {
    const role = textAt(message, "role");
    const content = textAt(message, "content");
    const calls = callsIn(message).map((call) => CALL_START + stringifyJson(call) + CALL_END);
    if (role === "tool")
      add("user", `<tool_response>\n${content}\n</tool_response>\n${ANSWER_REMINDER}`);
    else add(role, [content, ...calls].filter(Boolean).join("\n"));
  }
  return plain;
}

function toolsText(tools: Json[]): string {
  return [
    "You can call these functions:",
    `<tools>${stringifyJson(tools)}</tools>`,
    "",
    "When a function helps with the request, your output must be a call in exactly this format, and no other text:",
    `${CALL_START}[\n{"name": "function_name", "arguments": {"argument": "value"}}\n]${CALL_END}`,
  ].join("\n");
}
