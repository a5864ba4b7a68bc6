import type { Json, JsonObject } from "@/lib/domain/json";
import { asText, isObject, listAt, textAt, valueAt } from "@/lib/utils/json";
import { isSearchBlock } from "../tool-search";
import { readOpenAiUsage } from "../usage";
import type { ChunkReader, PartialPart, PartialReply } from "./partial-reply";

const DELTA = /\.(output_text|refusal|reasoning_summary_text|function_call_arguments)\.delta$/;

/** Reads OpenAI's Responses API. */
export function createResponsesReader(reply: PartialReply): ChunkReader {
  const parts = new Map<Json | undefined, PartialPart | undefined>();
  let hasRefusal = false;

  /** Servers that imitate this API, such as llama.cpp, leave out the index and some ids. */
  function keyOf({ output_index, item, item_id }: JsonObject): Json | undefined {
    const id = textAt(item, "id") || textAt(item, "call_id") || item_id;
    if (output_index === undefined && id) {
      reply.noteQuirk("missing-index", "Output came without an index; it was matched by id.");
    }
    return output_index ?? id;
  }

  function startItem(item: JsonObject): PartialPart | undefined {
    if (item.type === "message") return reply.startText("text", stateOf(item));
    if (item.type === "reasoning") return reply.startText("reasoning", stateOf(item));
    if (item.type !== "function_call") return undefined;
    return reply.startCall(textAt(item, "call_id"), textAt(item, "name"), stateOf(item));
  }

  /** Only the finished item has the complete encrypted reasoning. It may come without any deltas. */
  function finishItem(item: JsonObject, part = startItem(item)): void {
    if (isSearchBlock(item)) {
      // Only a response has `created_by`.
      const { created_by: _, ...block } = item;
      reply.addSearchBlock(block);
    }
    if (!part) return;
    part.state = stateOf(item, part.state);
    const texts = listAt(item, part.type === "text" ? "content" : "summary");
    const text = asText(item.arguments ?? texts.map((each) => textAt(each, "text")).join(""));
    if (!part.text) reply.append(part, text);
    else if (part.type === "call") part.text = text || part.text;
  }

  function finish(response: Json | undefined, hasFailed: boolean): void {
    reply.responseId = textAt(response, "id");
    reply.usage = readOpenAiUsage(valueAt(response, "usage"), "input_tokens", "output_tokens");
    reply.finish = reply.calls.length > 0 ? "tool-calls" : hasRefusal ? "content-filter" : "stop";
    if (hasFailed) reply.finish = "error";
    reply.setFinishReason(textAt(response, "incomplete_details", "reason"));
  }

  function read(chunk: JsonObject): void {
    const { item, delta } = chunk;
    const type = textAt(chunk, "type");
    const key = keyOf(chunk);
    if (chunk.object === "response") {
      for (const whole of listAt(chunk, "output").filter(isObject)) finishItem(whole);
      finish(chunk, chunk.status === "failed");
    } else if (DELTA.test(type) && typeof delta === "string") {
      hasRefusal ||= type === "response.refusal.delta";
      // Some servers stream text without announcing its item first.
      if (!parts.has(key) && type.includes("output_text")) parts.set(key, reply.startText("text"));
      reply.append(parts.get(key), delta);
    } else if (!type || DELTA.test(type)) {
      reply.failAsWrongFormat(chunk);
    } else if (type === "response.reasoning_summary_part.added" && chunk.summary_index) {
      parts.set(key, reply.startText("reasoning", parts.get(key)?.state));
    } else if (type === "response.output_item.added" && isObject(item)) {
      parts.set(key, startItem(item));
    } else if (type === "response.output_item.done" && isObject(item)) {
      finishItem(item, parts.get(key));
    } else if (/^response\.(completed|incomplete|failed)$/.test(type)) {
      finish(chunk.response, type === "response.failed");
    }
  }

  return { read };
}

function stateOf(item: JsonObject, before?: JsonObject): JsonObject {
  const { id, call_id, phase, namespace, encrypted_content: reasoningEncryptedContent } = item;
  const fields = { itemId: id ?? call_id, phase, namespace, reasoningEncryptedContent };
  const given = Object.fromEntries(Object.entries(fields).filter(([, value]) => value));
  return { openai: { ...(before?.openai as JsonObject), ...(given as JsonObject) } };
}
