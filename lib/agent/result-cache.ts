import type { LRUCache } from "lru-cache";
import type { Ending, Success } from "./ending";

/** Results of the tools that ask for caching. It lasts for a conversation. */
export type ResultCache = {
  stored?: LRUCache<string, { ending: Success; storedAt: number }>;
  inFlight: Map<string, Promise<Ending>>;
};

export function createResultCache(): ResultCache {
  return { inFlight: new Map() };
}
