import { randomUUID } from "node:crypto";
import type { Json, JsonObject } from "@/lib/domain/json";
import type { AssistantPart, Message } from "@/lib/domain/message";
import {
  isObject,
  listAt,
  parseJsonOrThrow,
  stringifyJson,
  textAt,
  valueAt,
} from "@/lib/utils/json";
import { toolsFoundBy } from "../tool-search";
import type { StepContext } from "./request-format";

// A provider's tool search must come back exactly as it was sent, in its place, and the AI SDK would
// rebuild it. So each block passes through the SDK as marked text, and is put back afterwards.
const MARK = `search-block-${randomUUID()}`;

export function searchBlockOf({ providerState }: AssistantPart): JsonObject | undefined {
  const block = valueAt(providerState, "state", "searchBlock");
  return isObject(block) ? block : undefined;
}

/** A provider refuses an earlier search that another one ran, or that found a tool which it is no longer sent. */
export function takesSearchBlocks(
  messages: Message[],
  { source, tools, reply }: StepContext,
): boolean {
  const isTaken = messages
    .flatMap((message) => (message.role === "assistant" ? message.parts : []))
    .every((part) => {
      const block = searchBlockOf(part);
      if (!block) return true;
      const isOwn = part.providerState?.source === source && tools.hasSearch;
      return isOwn && toolsFoundBy(block).every((name) => tools.byWireName.has(name));
    });
  if (!isTaken) {
    const message = "Earlier tool searches were left out, since the provider or its tools changed.";
    reply.noteQuirk("tool-search-left-out", message);
  }
  return isTaken;
}

export const markSearchBlock = (block: JsonObject): string => MARK + stringifyJson(block);

function restored(item: Json, text: string): Json {
  return text.startsWith(MARK) ? parseJsonOrThrow(text.slice(MARK.length)) : item;
}

/** Anthropic's are blocks in a message, and OpenAI's are items of the input. */
export function restoreSearchBlocks(body: JsonObject): void {
  for (const message of listAt(body, "messages")) {
    if (!isObject(message) || !Array.isArray(message.content)) continue;
    message.content = message.content.map((block) => restored(block, textAt(block, "text")));
  }
  if (!Array.isArray(body.input)) return;
  body.input = body.input.map((item) =>
    restored(item, textAt(item, "content") || textAt(item, "content", 0, "text")),
  );
}
