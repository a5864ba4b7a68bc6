import type { Json, JsonObject } from "@/lib/domain/json";
import { isObject, listAt, textAt } from "@/lib/utils/json";
import type { PartialReply, PartialText } from "./partial-reply";

type ReasoningAssembler = { add: (delta: JsonObject) => void; keepIfEmpty: () => void };

/** Collects reasoning, the name of the field that it came in, and OpenRouter's signed details. */
export function createReasoningAssembler(reply: PartialReply): ReasoningAssembler {
  const chat: { field?: string; details?: Json[] } = {};
  const part: PartialText = { type: "reasoning", text: "", state: { chat } };
  let sawEmptyField = false;

  function add(delta: JsonObject): void {
    sawEmptyField ||= delta.reasoning_content === "";
    const field = delta.reasoning_content ? "reasoning_content" : "reasoning";
    const text = textAt(delta, field) || thinkingIn(delta);
    const details = listAt(delta, "reasoning_details");
    if (!text && details.length === 0) return;
    if (!part.text && !chat.details) reply.parts.push(part);
    for (const detail of details) {
      chat.details ??= [];
      addDetail(chat.details, detail);
    }
    if (!text) return;
    if (delta[field]) chat.field = field;
    part.text += text;
    reply.onDelta({ part: "reasoning", text });
  }

  /** DeepSeek wants the field back beside a call, even if it was empty. */
  function keepIfEmpty(): void {
    if (!sawEmptyField || reply.parts.includes(part)) return;
    chat.field = "reasoning_content";
    reply.parts.push(part);
  }

  return { add, keepIfEmpty };
}

/** Mistral puts its reasoning among the parts of the content. */
function thinkingIn(delta: JsonObject): string {
  const pieces = listAt(delta, "content").flatMap((part) => listAt(part, "thinking"));
  return pieces.map((piece) => textAt(piece, "text")).join("");
}

/** A signed block streams in fragments, but must be sent back as one block. */
function addDetail(details: Json[], detail: Json): void {
  const last = details.at(-1);
  const field = textAt(detail, "type").match(/^reasoning\.(text|summary)$/)?.[1];
  const continues =
    field && isObject(last) && isObject(detail) && last.type === detail.type && !last.signature;
  if (!continues || last.index !== detail.index) {
    details.push(detail);
    return;
  }
  last[field] = textAt(last, field) + textAt(detail, field);
  if (detail.signature) last.signature = detail.signature;
}
