import type { Json } from "@/lib/domain/json";
import type { Finish } from "@/lib/domain/model";
import { isObject, textAt, valueAt } from "@/lib/utils/json";
import type { Draft } from "../remote/draft";

const FINISHES = new Map<string, Finish>([
  ["stop", "stop"],
  ["length", "length"],
  ["content_filter", "content-filter"],
  ["function_call", "tool-calls"],
  ["tool_calls", "tool-calls"],
]);

/** Takes in the one chunk that a Chat Completions stream boils down to. */
export function finishChat(draft: Draft, chunk: Json): void {
  const text = textAt(chunk, "choices", 0, "delta", "content");
  if (text) draft.parts.push({ type: "text", text });
  const reason = textAt(chunk, "choices", 0, "finish_reason");
  if (reason) {
    draft.finish ??= FINISHES.get(reason) ?? "other";
    draft.rawFinish ??= reason;
  }
  const raw = valueAt(chunk, "usage");
  if (!isObject(raw)) return;
  const count = (...path: string[]): number | undefined =>
    Number(valueAt(raw, ...path)) || undefined;
  draft.usage = {
    inputTokens: {
      total: count("prompt_tokens"),
      cacheRead: count("prompt_tokens_details", "cached_tokens"),
      noCache: undefined,
      cacheWrite: undefined,
    },
    outputTokens: {
      total: count("completion_tokens"),
      reasoning: count("completion_tokens_details", "reasoning_tokens"),
      text: undefined,
    },
    raw,
  };
}
