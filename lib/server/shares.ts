import type { RunEvent } from "@/lib/domain/event";
import { InputError } from "@/lib/domain/input-error";
import type { ModelSettings } from "@/lib/domain/model";
import type { StoredProject } from "@/lib/domain/project";
import type { Run, RunView } from "@/lib/domain/run";
import type { ShareLink } from "@/lib/domain/share";
import type { ToolSpec } from "@/lib/domain/tool";
import { endpointOf, originOf } from "@/lib/models/providers";
import type { RunStore } from "@/lib/store/run-store";
import type { ShareStore, StoredShare } from "@/lib/store/share-store";
import { createEventSharer, type ShareRules, shareEvent, shareRun } from "@/lib/trace/share";
import { maskKeys } from "@/lib/trace/share-mask";
import { isLoopback } from "./config";
import { type Turn, turnsUpTo, viewOf, withEvents } from "./conversation";
import type { Keyring } from "./keys";
import { writeRunFile } from "./project-file";
import type { Runs } from "./runs";

/** A token that is unknown or revoked gives nothing, whatever is asked of it. */
export type Shares = {
  create: (runId: string, options: { includeSource: boolean }) => Promise<ShareLink>;
  list: (runId: string) => Promise<ShareLink[]>;
  revoke: (token: string) => Promise<void>;
  open: (token: string) => Promise<RunView[] | undefined>;
  follow: (
    token: string,
    afterSeq: number,
    signal: AbortSignal,
  ) => Promise<AsyncIterable<RunEvent[]> | undefined>;
  event: (token: string, runId: string, seq: number) => Promise<RunEvent | undefined>;
  /** Those that the shared run offered to the model. */
  tools: (token: string) => Promise<ToolSpec[] | undefined>;
  download: (token: string) => Promise<{ name: string; text: string } | undefined>;
  fork: (token: string) => Promise<{ projectId: string; runId?: string }>;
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

export function createShares(parts: {
  store: ShareStore;
  runStore: RunStore;
  runs: Runs;
  keyring: Keyring;
  importRuns: (runs: Run[]) => Promise<StoredProject>;
  publicUrl?: string;
}): Shares {
  const { store, runStore, runs, keyring, importRuns, publicUrl = "" } = parts;

  const linkOf = ({ token, includeSource, createdAt }: StoredShare): ShareLink => ({
    token,
    url: `${publicUrl}/s/${token}`,
    includeSource,
    createdAt,
  });

  async function find(
    token: string,
  ): Promise<(ShareRules & { runId: string; turns: Turn[] }) | undefined> {
    const share = await store.get(token);
    if (!share) return undefined;
    const turns = await turnsUpTo(runStore, share.runId);
    const addresses = turns.flatMap(({ setup }) => addressesOf(setup.model));
    return {
      ...share,
      turns,
      mask: maskKeys([...(await keyring.secrets()), ...new Set(addresses)]),
    };
  }

  async function read(token: string, weight: "light" | "whole"): Promise<Run[] | undefined> {
    const share = await find(token);
    if (!share) return undefined;
    return (await withEvents(runStore, share.turns, weight)).map((run) => shareRun(run, share));
  }

  return {
    async create(runId, { includeSource }) {
      if (!(await runStore.get(runId))) throw new InputError("This run no longer exists.");
      return linkOf(await store.create(runId, includeSource === true));
    },
    list: async (runId) => (await store.list(runId)).map(linkOf),
    revoke: store.remove,
    open: async (token) => (await read(token, "light"))?.map(viewOf),

    async follow(token, afterSeq, signal) {
      const share = await find(token);
      if (!share) return undefined;
      const masked = createEventSharer(share.mask);
      return (async function* () {
        // From the start, because what a delta may show depends on those before it.
        for await (const events of runs.follow(share.runId, -1, signal)) {
          if (!(await store.get(token))) return;
          const fresh = events.map(masked).filter(({ seq }) => seq > afterSeq);
          if (fresh.length > 0) yield fresh;
        }
      })();
    },

    async event(token, runId, seq) {
      const share = await find(token);
      const turn = share?.turns.find(({ id }) => id === runId);
      if (!share || !turn || seq > (turn.to ?? seq)) return undefined;
      const event = await runs.event(runId, seq);
      // A delta on its own cannot be masked, and viewers already have all of it.
      return event && event.type !== "step-delta" ? shareEvent(event, share.mask) : undefined;
    },

    tools: async (token) => (await read(token, "light"))?.at(-1)?.setup.tools,

    async download(token) {
      const shared = await read(token, "whole");
      return (
        shared && { name: `run-${shared.at(-1)?.id}.whetstone.json`, text: writeRunFile(shared) }
      );
    },

    async fork(token) {
      const shared = await read(token, "whole");
      if (!shared) throw new InputError("This link has been revoked.");
      const { id: projectId } = await importRuns(shared);
      return { projectId, runId: (await runs.list(projectId, { limit: 1 })).runs[0]?.id };
    },
  };
}
