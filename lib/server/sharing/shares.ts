import { z } from "zod";
import type { RunEvent } from "@/lib/domain/event";
import { newProject } from "@/lib/domain/new-project";
import type { Run, RunView } from "@/lib/domain/run";
import type { ShareContents, ShareLink, ShareOptions } from "@/lib/domain/share";
import { DAY_MS } from "@/lib/domain/tally";
import type { ToolSpec } from "@/lib/domain/tool";
import type { RunStore } from "@/lib/store/runs/run-store";
import type { ShareStore, StoredShare } from "@/lib/store/share-store";
import { createEventSharer } from "@/lib/trace/share/share";
import { questionOf } from "@/lib/trace/timeline/timeline";
import { InputError } from "@/lib/utils/errors";
import { fileStem } from "@/lib/utils/phrases";
import { checkInput } from "../check-input";
import { requireOrigin } from "../config";
import type { Keyring, Keys } from "../keys/keys";
import type { Files } from "../projects/files";
import { readWhetstoneFile, writeRunFile } from "../projects/project-file";
import type { Projects } from "../projects/projects";
import { turnsUpTo, viewOf } from "../runs/conversation";
import { asCopy } from "../runs/recovery";
import type { Runs } from "../runs/runs";
import { publishRunFile } from "./publish";
import { runPageOf } from "./run-page";
import { type SharedTurns, sharedTurns } from "./shared-turns";

type SavedFile = { name: string; text: string };

/** A token that is unknown, expired or revoked gives nothing, whatever is asked of it. */
export type Shares = {
  create: (runId: string, options: ShareOptions) => Promise<ShareLink>;
  /** Of one run, or of all. */
  list: (runId?: string) => Promise<ShareLink[]>;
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
  download: (token: string) => Promise<SavedFile | undefined>;
  fork: (token: string) => Promise<{ projectId: string; runId?: string }>;
  /** What a link would show, as one HTML file. */
  page: (runId: string, options: unknown) => Promise<SavedFile>;
  /** Makes a link on another Whetstone. An access token that works is kept for the next time. */
  publish: (
    runId: string,
    options: ShareOptions,
    team: { address: string; accessToken: string },
  ) => Promise<{ url: string }>;
  /** The other end of `publish`. */
  receive: (runFile: string, expiresInDays?: number) => Promise<ShareLink>;
};

const Options = z.object({
  includeSource: z.boolean().default(false),
  includeSystem: z.boolean().default(true),
  includeResults: z.boolean().default(true),
  expiresInDays: z.number().positive().max(3650).optional(),
});

/** From the shared copy, in which the question has been masked. */
function nameOf(shared: Run[]): string {
  return `${fileStem(questionOf(shared.at(-1)?.events ?? []) ?? "", "run")}.whetstone`;
}

export function createShares(parts: {
  store: ShareStore;
  runStore: RunStore;
  runs: Runs;
  projects: Pick<Projects, "ensure">;
  keys: Keys;
  keyring: Keyring;
  importRuns: Files["importRuns"];
  publicUrl?: string;
}): Shares {
  const { store, runs, projects, keys, keyring, importRuns, publicUrl = "" } = parts;
  const checked = (options: unknown) => checkInput(Options, options, "What to share");
  const gone = (): InputError => new InputError("This run no longer exists.");

  function linkOf({ runId: _, ...share }: StoredShare): ShareLink {
    return { ...share, url: `${publicUrl}/s/${share.token}` };
  }

  async function turnsOf(runId: string, contents: ShareContents): Promise<SharedTurns | undefined> {
    const turns = await turnsUpTo(parts.runStore, runId);
    if (turns.length === 0) return undefined;
    return sharedTurns(parts.runStore, turns, contents, await keyring.secrets());
  }

  async function find(token: string): Promise<SharedTurns | undefined> {
    const share = await store.get(token);
    return share && turnsOf(share.runId, share);
  }

  const read = async (token: string, weight: "light" | "whole"): Promise<Run[] | undefined> =>
    (await find(token))?.read(weight);

  async function copyOf(runId: string, options: unknown): Promise<Run[]> {
    const shared = await turnsOf(runId, checked(options));
    if (!shared) throw gone();
    return (await shared.read("whole")).map(asCopy);
  }

  async function create(runId: string, options: ShareOptions): Promise<ShareLink> {
    const { expiresInDays, ...contents } = checked(options);
    const expiresAt = expiresInDays && Date.now() + expiresInDays * DAY_MS;
    const share =
      (await runs.projectOf(runId)) &&
      (await store.get(await store.create(runId, contents, expiresAt)));
    if (!share) throw gone();
    return linkOf(share);
  }

  return {
    create,
    list: async (runId) => (await store.list(runId)).map(linkOf),
    revoke: store.remove,
    open: async (token) => (await read(token, "light"))?.map(viewOf),

    async follow(token, afterSeq, signal) {
      const shared = await find(token);
      const run = shared?.turns.at(-1);
      if (!shared || !run) return undefined;
      const share = createEventSharer(run, shared.rules);
      return (async function* () {
        // From the start, because what an event may show depends on those before it.
        for await (const events of runs.follow(run.id, -1, signal)) {
          if (!(await store.get(token))) return;
          const fresh = events.map(share).filter(({ seq }) => seq > afterSeq);
          if (fresh.length > 0) yield fresh;
        }
      })();
    },

    event: async (token, runId, seq) => (await find(token))?.event(runId, seq),

    tools: async (token) => (await read(token, "light"))?.at(-1)?.setup.tools,

    async download(token) {
      const shared = await read(token, "whole");
      return shared && { name: `${nameOf(shared)}.json`, text: writeRunFile(shared) };
    },

    async fork(token) {
      const shared = await read(token, "whole");
      if (!shared) throw new InputError("This link has been revoked, or has expired.");
      const { id: projectId, runId } = await importRuns(shared);
      return { projectId, runId };
    },

    async page(runId, options) {
      const copy = await copyOf(runId, options);
      return { name: `${nameOf(copy)}.html`, text: await runPageOf(writeRunFile(copy)) };
    },

    async publish(runId, options, team) {
      const origin = requireOrigin(team.address.trim(), "The team's address");
      const given = team.accessToken.trim();
      const url = await publishRunFile({
        origin,
        accessToken:
          given || (await keyring.keyFor({ provider: "compatible", id: "", baseUrl: origin })),
        text: writeRunFile(await copyOf(runId, options)),
        expiresInDays: options.expiresInDays,
      });
      if (given) await keys.set(origin, given);
      return { url };
    },

    async receive(runFile, expiresInDays) {
      const file = readWhetstoneFile(runFile);
      if (!("runs" in file)) throw new InputError("Only a run can be published, not a project.");
      // The sender has chosen what the file holds.
      const includeSource = file.runs.some(({ setup }) => setup.sources.length > 0);
      const options = checked({ includeSource, expiresInDays });
      const projectId = await projects.ensure("published", newProject({ name: "Published runs" }));
      return create((await runs.adopt(projectId, file.runs)).at(-1) ?? "", options);
    },
  };
}
