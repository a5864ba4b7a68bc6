import type { LRUCache } from "lru-cache";
import type { CallEnding, CallSuccess } from "./ending";

/** Results of the tools that ask for caching. It lasts for a conversation. */
export type ResultCache = {
  stored?: LRUCache<string, { ending: CallSuccess; storedAt: number }>;
  inFlight: Map<string, Promise<CallEnding>>;
};

export function createResultCache(): ResultCache {
  return { inFlight: new Map() };
}
