import { LRUCache } from "lru-cache";
import { canonicalJson } from "@/lib/utils/json";
import type { Call } from "../call";
import type { CallEnding } from "../ending";
import { noteGuard, type TurnState } from "../turn";
import type { CheckedTarget } from "./check-arguments";
import { effectOf } from "./tool-errors";

const MAX_RESULTS = 200;

/** Answers from the cache or from an identical call in flight, and otherwise executes. */
export async function throughCache(
  turn: TurnState,
  call: Call,
  { tool, input }: CheckedTarget,
  execute: () => Promise<CallEnding>,
): Promise<CallEnding> {
  const cacheMs = tool.settings?.cacheMs;
  if (!turn.guards.cache.on || !cacheMs || effectOf(turn, tool) === "write") return execute();

  const { cache, clock } = turn;
  const about = { callId: call.id };
  const key = `${tool.id} ${canonicalJson(input)}`;
  cache.stored ??= new LRUCache({ max: MAX_RESULTS });

  const hit = cache.stored.get(key);
  if (hit && clock.now() - hit.storedAt < cacheMs) {
    const age = ((clock.now() - hit.storedAt) / 1000).toFixed(1);
    noteGuard(turn, about, "cache-hit", `Answered from the cache; the result is ${age} s old.`);
    return hit.ending;
  }

  // Only the model's calls share a running call, because two nested calls could deadlock.
  const joinable = call.callers.length === 0;
  const leader = joinable && cache.inFlight.get(key);
  if (leader) {
    const shared = await call.scope.race(leader);
    if (shared.outcome === "ok") {
      noteGuard(turn, about, "cache-joined", "Shared the result of an identical call in flight.");
      return shared;
    }
  }

  const running = execute();
  if (joinable) cache.inFlight.set(key, running);
  const ending = await running.finally(() => joinable && cache.inFlight.delete(key));
  if (ending.outcome === "ok" && !call.wrote)
    cache.stored.set(key, { ending, storedAt: clock.now() });
  return ending;
}
