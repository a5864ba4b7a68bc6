import type { Json, JsonObject } from "@/lib/domain/json";
import { isObject, textAt, valueAt } from "@/lib/utils/json";
import type { CallPiece, Format, TranscriptPiece } from "../transcript";
import { unwrapText } from "./content";

export const OPENAI_CHAT: Format = { label: "OpenAI Chat", provider: "compatible" };

export function readChatCall(call: Json): CallPiece {
  const body = valueAt(call, "function") ?? call;
  const input = valueAt(body, "arguments") ?? valueAt(body, "args") ?? valueAt(body, "input") ?? "";
  return { type: "call", id: textAt(call, "id"), name: textAt(body, "name"), input };
}

/** A `custom` tool, or a call to one, has free text where others have arguments. */
export function isFreeText(toolOrCall: Json): boolean {
  return isObject(valueAt(toolOrCall, "custom"));
}

/** The fields in which calls stand beside a message's content. Some SDKs write them in camel case. */
export const CALL_FIELDS = ["tool_calls", "toolCalls", "function_call", "functionCall"];

export function chatCalls(message: JsonObject): Json[] {
  return CALL_FIELDS.flatMap((field) => message[field] || []);
}

export function chatResultId(message: JsonObject): string {
  return textAt(message, "tool_call_id") || textAt(message, "toolCallId");
}

export function chatResult(message: JsonObject): TranscriptPiece {
  return {
    type: "result",
    id: chatResultId(message),
    name: textAt(message, "name") || textAt(message, "tool_name"),
    content: unwrapText(message.content),
    isError: message.is_error === true || message.status === "error" || undefined,
    placement: message.tool_call_id ? "after-its-message" : undefined,
  };
}
