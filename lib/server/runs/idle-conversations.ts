import { isDeepStrictEqual } from "node:util";
import { LRUCache } from "lru-cache";
import { createResultCache } from "@/lib/agent/result-cache";
import { LIMITS } from "@/lib/domain/limits";
import type { Run, RunSetup } from "@/lib/domain/run";
import type { ConversationResources } from "./execute-run";

type Idle = { conversation: ConversationResources; setup: RunSetup };

/** Conversations that wait for a follow-up, by the id of their latest run. */
type IdleConversations = {
  keep: (runId: string, idle: Idle) => void;
  /** Removes and returns the conversation, but only if its sources and hosts have not changed. */
  take: (runId: Run["id"], setup: RunSetup) => ConversationResources | undefined;
  has: (runId: string) => boolean;
  close: () => void;
};

export function createIdleConversations(): IdleConversations {
  const waiting = new LRUCache<string, Idle>({
    max: LIMITS.idleConversations,
    ttl: LIMITS.idleConversationMs,
    ttlAutopurge: true,
    dispose({ conversation }, _runId, reason) {
      if (reason !== "delete") conversation.close();
    },
  });
  const basisOf = ({ sources, hosts }: RunSetup) => [sources, hosts];
  const settingsOf = ({ tools }: RunSetup) => tools.map(({ id, settings }) => [id, settings]);

  return {
    keep: (runId, idle) => void waiting.set(runId, idle),
    has: (runId) => waiting.has(runId),

    take(runId, setup) {
      const idle = waiting.get(runId);
      if (!idle || !isDeepStrictEqual(basisOf(idle.setup), basisOf(setup))) return undefined;
      waiting.delete(runId);
      // Another handler may answer now, so the cached results are dropped.
      return isDeepStrictEqual(settingsOf(idle.setup), settingsOf(setup))
        ? idle.conversation
        : { ...idle.conversation, cache: createResultCache() };
    },

    close() {
      for (const { conversation } of waiting.values()) conversation.close();
      waiting.clear();
    },
  };
}
