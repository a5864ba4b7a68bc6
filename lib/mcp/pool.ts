import { setTimeout } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { LIMITS } from "@/lib/domain/limits";
import type { Fetch } from "@/lib/domain/network-access";
import type { ServerAddress } from "@/lib/domain/source";
import { stringifyJson } from "@/lib/utils/json";
import type { McpConnection } from "./connect";
import type { Credentials } from "./http-transport";

/** One connection to each server, opened when it is first needed and again if it has closed. */
type Pool = {
  get: (address: ServerAddress, credentials?: Credentials) => Promise<McpConnection>;
  drop: (address: ServerAddress) => Promise<void>;
  close: () => Promise<void>;
};

/** How long `close` waits for a server that is still starting. It is closed once it has started. */
const CLOSE_TIMEOUT_MS = 3_000;

async function closeWhenOpen(opening: Promise<McpConnection> | undefined): Promise<void> {
  const closing = opening?.then((connection) => connection.close()).catch(() => {});
  await Promise.race([closing, setTimeout(CLOSE_TIMEOUT_MS, undefined, { ref: false })]);
}

export function createPool(fetch: Fetch): Pool {
  const open = new LRUCache<string, Promise<McpConnection>>({
    max: LIMITS.mcpServers,
    ttl: LIMITS.idleConversationMs,
    updateAgeOnGet: true,
    ttlAutopurge: true,
    dispose: (opening, _key, reason) => reason !== "delete" && void closeWhenOpen(opening),
  });

  function drop(key: string): Promise<void> {
    const opening = open.get(key);
    open.delete(key);
    return closeWhenOpen(opening);
  }

  return {
    get(address, credentials) {
      const key = stringifyJson(address);
      const known = open.get(key);
      if (known) return known;
      const onClose = (): void => void (open.peek(key) === opening && open.delete(key));
      const opening = import("./connect").then(({ connect }) =>
        connect(address, { fetch, onClose, credentials }),
      );
      opening.catch(onClose);
      open.set(key, opening);
      return opening;
    },
    drop: (address) => drop(stringifyJson(address)),
    close: async () => void (await Promise.all([...open.keys()].map(drop))),
  };
}
