import type { Json, JsonObject } from "@/lib/domain/json";
import { isObject, listAt, textAt, valueAt } from "@/lib/utils/json";
import type { CallPiece, Format, TranscriptPiece } from "../transcript";
import { unwrapText } from "./content";

export const OPENAI_CHAT: Format = { label: "OpenAI Chat", provider: "compatible" };

function readCall(call: Json): CallPiece {
  const body = valueAt(call, "function") ?? call;
  const input = valueAt(body, "arguments") ?? valueAt(body, "args") ?? "";
  return { type: "call", id: textAt(call, "id"), name: textAt(body, "name"), input };
}

/** A `custom` tool, or a call to one, has free text where others have arguments. */
export function isFreeText(toolOrCall: Json): boolean {
  return isObject(valueAt(toolOrCall, "custom"));
}

/** Here calls stand beside a message's content, and not in it. */
export function chatCalls(message: JsonObject): TranscriptPiece[] {
  const legacy = valueAt(message, "function_call");
  const calls = [...listAt(message, "tool_calls"), ...(legacy ? [legacy] : [])];
  return calls.filter((call) => !isFreeText(call)).map(readCall);
}

export function chatResult(message: JsonObject): TranscriptPiece {
  return {
    type: "result",
    id: textAt(message, "tool_call_id"),
    name: textAt(message, "name") || textAt(message, "tool_name"),
    content: unwrapText(message.content),
    isError: message.is_error === true || message.status === "error" || undefined,
  };
}
