import type { ModelSettings } from "@/lib/domain/model";
import type { Run } from "@/lib/domain/run";
import type { ShareContents } from "@/lib/domain/share";
import { endpointOf, originOf } from "@/lib/models/providers";
import type { RunStore } from "@/lib/store/runs/run-store";
import { maskKeys } from "@/lib/trace/share/mask";
import { type ShareRules, shareRun } from "@/lib/trace/share/share";
import { isLoopback } from "../config";
import type { Keyring } from "../keys/keys";
import { type Turn, turnsUpTo, withEvents } from "../runs/conversation";

export type SharedTurns = {
  turns: Turn[];
  rules: ShareRules;
  read: (weight: "light" | "whole") => Promise<Run[]>;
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

/** A reply may quote the prompt's lines. A lone word is no secret, and may be one of our tags. */
function linesOf(system: string): string[] {
  return system
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => !/^[a-z-]*$/i.test(line));
}

/** A run and its earlier turns as others may see them, by link or in a file. */
export async function sharedTurns(
  { runStore, keyring }: { runStore: RunStore; keyring: Keyring },
  runId: string,
  contents: Partial<ShareContents>,
): Promise<SharedTurns | undefined> {
  const turns = await turnsUpTo(runStore, runId);
  if (turns.length === 0) return undefined;
  const hidden = turns.flatMap(({ setup }) => [
    ...addressesOf(setup.model),
    ...(contents.includeSystem === false ? linesOf(setup.system) : []),
  ]);
  const rules = { ...contents, mask: maskKeys([...(await keyring.secrets()), ...new Set(hidden)]) };
  return {
    turns,
    rules,
    read: async (weight) =>
      (await withEvents(runStore, turns, weight)).map((run) => shareRun(run, rules)),
  };
}
