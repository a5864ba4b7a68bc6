import type { Json, JsonObject } from "@/lib/domain/json";
import type { ModelSettings, StepRequest } from "@/lib/domain/model";
import { isObject, listAt, valueAt } from "@/lib/utils/json";

/** Marks the ends of the parts of a request that the provider should cache. */
export type MarkCache = (
  body: JsonObject,
  repeats: NonNullable<StepRequest["repeats"]>,
  settings: ModelSettings,
) => void;

/** Anthropic refuses a request with more. */
const MOST_MARKS = 4;
const MARK = { cache_control: { type: "ephemeral" } };
const CACHE_POINT = { cachePoint: { type: "default" } };

/** Replaces the item with a copy, since the same tool definitions go into every request. */
function markLast(items: Json[]): void {
  const at = items.findLastIndex((item) => !valueAt(item, "defer_loading"));
  const last = items[at];
  if (isObject(last) && !last.cache_control) items[at] = { ...last, ...MARK };
}

/** Anthropic reads the tools, then the system prompt, then the messages. */
export const markAnthropicCache: MarkCache = (body, repeats) => {
  const tools = listAt(body, "tools");
  const ends = [body.system ? listAt(body, "system") : tools];
  if (repeats === "conversation") ends.push(listAt(listAt(body, "messages").at(-1), "content"));
  const ownMarks = tools.filter((tool) => valueAt(tool, "cache_control")).length;
  for (const items of ends.slice(0, Math.max(0, MOST_MARKS - ownMarks))) markLast(items);
};

/** OpenRouter passes a mark on to Claude from a message's content, and has no place for one on a tool. */
export const markOpenRouterCache: MarkCache = (body, repeats, { provider, id }) => {
  if (provider !== "openrouter" || !id.includes("claude")) return;
  const messages = listAt(body, "messages").filter(isObject);
  const system = messages.find(({ role }) => role === "system");
  for (const message of [system, repeats === "conversation" ? messages.at(-1) : undefined]) {
    if (typeof message?.content !== "string" || !message.content) continue;
    message.content = [{ type: "text", text: message.content, ...MARK }];
  }
};

/** Of Bedrock's models, only Claude takes a cache point among the tools. */
export const addCachePoints: MarkCache = (body, repeats, { id }) => {
  const isClaude = id.includes("claude");
  if (!isClaude && !id.includes("nova")) return;
  const system = listAt(body, "system");
  if (system.length > 0) system.push(CACHE_POINT);
  else if (isClaude) listAt(body, "toolConfig", "tools").push(CACHE_POINT);
  if (repeats !== "conversation") return;
  listAt(listAt(body, "messages").at(-1), "content").push(CACHE_POINT);
};
