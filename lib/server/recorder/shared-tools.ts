import { LRUCache } from "lru-cache";
import type { Json, JsonObject } from "@/lib/domain/json";
import { stringifyJson } from "@/lib/utils/json";

const MAX_CACHED_CHARACTERS = 8_000_000;

const knownLists = new LRUCache<string, Json[]>({
  maxSize: MAX_CACHED_CHARACTERS,
  sizeCalculation: (_tools, text) => text.length,
});

/**
 * The same body, with one frozen list of tools for all requests that send the same ones. Tools are
 * most of a request, and this lets later steps cache their hashes.
 */
export function withSharedTools(body: JsonObject): JsonObject {
  const { tools } = body;
  if (!Array.isArray(tools)) return body;
  const text = stringifyJson(tools);
  let shared = knownLists.get(text);
  if (!shared) {
    shared = structuredClone(tools);
    for (const tool of shared) Object.freeze(tool);
    knownLists.set(text, shared);
  }
  return { ...body, tools: shared };
}
