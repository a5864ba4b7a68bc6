import { setTimeout } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { LIMITS } from "@/lib/domain/limits";
import type { Fetch } from "@/lib/domain/network-access";
import type { ServerAddress } from "@/lib/domain/source";
import { stringifyJson } from "@/lib/utils/json";
import type { Connection } from "./connect";

/** One connection to each server, opened when it is first needed and again if it has closed. */
type Pool = {
  get: (address: ServerAddress) => Promise<Connection>;
  drop: (address: ServerAddress) => Promise<void>;
  close: () => Promise<void>;
};

/** How long `close` waits for a server that is still starting. It is closed once it has started. */
const PATIENCE_MS = 3_000;

async function shut(opening: Promise<Connection> | undefined): Promise<void> {
  const closing = opening?.then((connection) => connection.close()).catch(() => {});
  await Promise.race([closing, setTimeout(PATIENCE_MS, undefined, { ref: false })]);
}

export function createPool(fetch: Fetch): Pool {
  const open = new LRUCache<string, Promise<Connection>>({
    max: LIMITS.mcpServers,
    ttl: LIMITS.idleConversationMs,
    updateAgeOnGet: true,
    ttlAutopurge: true,
    dispose: (opening, _key, reason) => reason !== "delete" && void shut(opening),
  });

  function drop(key: string): Promise<void> {
    const opening = open.get(key);
    open.delete(key);
    return shut(opening);
  }

  return {
    get(address) {
      const key = stringifyJson(address);
      const known = open.get(key);
      if (known) return known;
      const onClose = (): void => void (open.peek(key) === opening && open.delete(key));
      const opening = import("./connect").then(({ connect }) =>
        connect(address, { fetch, onClose }),
      );
      opening.catch(onClose);
      open.set(key, opening);
      return opening;
    },
    drop: (address) => drop(stringifyJson(address)),
    close: async () => void (await Promise.all([...open.keys()].map(drop))),
  };
}
