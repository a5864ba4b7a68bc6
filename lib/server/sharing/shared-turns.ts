import type { RunEvent } from "@/lib/domain/event";
import type { ModelSettings } from "@/lib/domain/model";
import type { Run } from "@/lib/domain/run";
import type { ShareContents } from "@/lib/domain/share";
import { endpointOf, originOf } from "@/lib/models/providers";
import type { RunStore } from "@/lib/store/runs/run-store";
import { maskKeys } from "@/lib/trace/share/mask";
import { type ShareRules, shareRules, shareRun } from "@/lib/trace/share/share";
import { isLoopback } from "../config";
import { type Turn, withEvents } from "../runs/conversation";

export type SharedTurns = {
  turns: Turn[];
  rules: ShareRules;
  read: (weight: "light" | "whole") => Promise<Run[]>;
  /** One event, whole. */
  event: (runId: string, seq: number) => Promise<RunEvent | undefined>;
};

/** The ways in which an error message may spell out a custom endpoint. */
export function addressesOf(model: ModelSettings): string[] {
  const origin = originOf(model);
  if (!model.baseUrl || !origin) return [model.baseUrl ?? ""];
  const { host, hostname } = new URL(origin);
  return [
    model.baseUrl,
    endpointOf(model) ?? "",
    origin,
    host,
    isLoopback(hostname) ? "" : hostname,
  ];
}

/** These turns as others may see them, by link or in a file. */
export function sharedTurns(
  runStore: RunStore,
  turns: Turn[],
  contents: ShareContents,
  secrets: string[],
): SharedTurns {
  const setups = turns.map(({ setup }) => setup);
  const addresses = new Set([...new Set(setups)].flatMap(({ model }) => addressesOf(model)));
  const rules = shareRules(contents, maskKeys([...secrets, ...addresses]), setups);
  return {
    turns,
    rules,
    read: async (weight) =>
      (await withEvents(runStore, turns, weight)).map((run) => shareRun(run, rules)),

    async event(runId, seq) {
      const turn = turns.find(({ id }) => id === runId);
      if (!turn || seq > (turn.to ?? seq)) return undefined;
      const [event] = await runStore.events(turn, { from: seq, to: seq });
      if (!event) return undefined;
      const before = await runStore.lightEvents(runId, { to: seq - 1 });
      return shareRun({ ...turn, events: [...before, event] }, rules).events.at(-1);
    },
  };
}
