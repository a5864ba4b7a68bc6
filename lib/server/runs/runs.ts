import type { NetworkAccess } from "@/lib/domain/network-access";
import type { Run, RunView } from "@/lib/domain/run";
import type { PackedRun, RequestParts } from "@/lib/domain/run-file";
import type { Sandbox } from "@/lib/sandbox/sandbox";
import { createRequestPacker } from "@/lib/store/blobs/packed-requests";
import type { Cluster } from "@/lib/store/cluster/cluster";
import type { Database } from "@/lib/store/database/tables";
import { newId } from "@/lib/store/ids";
import { createRunFeed, type RunFeed } from "@/lib/store/runs/run-feed";
import type { RunStore } from "@/lib/store/runs/run-store";
import { createRunWriter, type RunWriter } from "@/lib/store/runs/run-writer";
import type { Keyring } from "../keys/keys";
import type { Projects } from "../projects/projects";
import { turnsUpTo, viewOf, withEvents } from "./conversation";
import { copyOfEarlierTurn, copyOfLastTurn, createRecovery, newLeaseOwner } from "./recovery";
import { relayRunner } from "./relayed-runner";
import { createRunner, type Runner } from "./runner";

/** A long conversation is stored in several commits, so that other requests are served between them. */
const TURNS_PER_COMMIT = 50;

export type Runs = Runner &
  Pick<RunStore, "get" | "list"> &
  Pick<RunFeed, "follow"> & {
    /** Identifies this process as the owner of leases. */
    owner: string;
    /** Starts the log of a run that the caller executes. */
    openLog: RunWriter["open"];
    /** On a team's server, starts the run that a job names. */
    startQueued?: (jobId: string) => Promise<void>;
    /** Gives nothing if there is no such run. */
    projectOf: (runId: string) => Promise<string | undefined>;
    /** The run and its earlier turns, the earliest first, without request bodies or large results. */
    conversation: (runId: string) => Promise<RunView[] | undefined>;
    /** Stores a conversation that ran elsewhere, and runs none of it. Gives each turn's id. */
    adopt: (
      projectId: string,
      turns: PackedRun[],
      parts?: RequestParts,
      /** For turns that already have ids, or that follow a stored turn. */
      place?: { ids: string[]; parent: Run["parent"] },
    ) => Promise<string[]>;
  };

export async function createRuns(parts: {
  db: Database;
  store: RunStore;
  projects: Pick<Projects, "require" | "allowedNow" | "storeModelSecrets">;
  keyring: Keyring;
  sandbox: Sandbox;
  network: NetworkAccess;
  cluster?: Cluster;
  /** For a command, which must never end a run of a server that uses the same database. */
  skipsRecovery?: boolean;
}): Promise<Runs> {
  const { db, store, cluster } = parts;
  const owner = newLeaseOwner();
  const feed = createRunFeed(store);
  const writer = createRunWriter(db, owner, (runId, events) => {
    feed.publish(runId, events);
    cluster?.hint("events", runId);
  });
  cluster?.listen("events", feed.nudge);
  const recovery = createRecovery({ store, writer, owner, publish: feed.publish });
  const local = createRunner({ ...parts, writer, recovery });
  const runner = cluster ? relayRunner({ local, db, store, cluster }) : local;
  await (parts.skipsRecovery ? recovery.close() : recovery.sweep());

  return {
    ...runner,
    owner,
    openLog: writer.open,
    get: store.get,
    list: store.list,
    follow: feed.follow,
    projectOf: async (runId) => (await store.peek(runId))?.projectId,

    async conversation(runId) {
      const runs = await withEvents(store, await turnsUpTo(store, runId), "preview");
      return runs.length > 0 ? runs.map(viewOf) : undefined;
    },

    async adopt(projectId, turns, requestParts = { parts: [], lists: [] }, place = undefined) {
      const packRequest = createRequestPacker(requestParts);
      const stored: Promise<string>[] = [];
      let parent = place?.parent;
      for (const turn of turns) {
        const { startedAt, setup, options, events } =
          turn === turns.at(-1) ? copyOfLastTurn(turn) : copyOfEarlierTurn(turn);
        const prompt = events.find((event) => event.type === "user-message")?.text ?? "";
        const id = place?.ids[stored.length] ?? newId();
        const run = { id, projectId, startedAt, parent, setup, options, prompt };
        let now = 0;
        const log = writer.open(run, () => now);
        for (const event of events) {
          now = event.at;
          const request = event.type === "step-request" && turn.requests?.[event.seq];
          if (request) log.emitPacked(event, (blobs) => packRequest(request, blobs));
          else log.emit(event);
        }
        parent = { runId: run.id, seq: log.lastSeq() };
        stored.push(log.flush().then(() => run.id));
        if (stored.length % TURNS_PER_COMMIT === 0)
          await Promise.all(stored.slice(-TURNS_PER_COMMIT));
      }
      return Promise.all(stored);
    },

    async close() {
      await runner.close();
      await recovery.close();
      await writer.close();
    },
  };
}
