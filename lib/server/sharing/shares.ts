import { z } from "zod";
import type { RunEvent } from "@/lib/domain/event";
import { newProject } from "@/lib/domain/new-project";
import type { RunView } from "@/lib/domain/run";
import type { PackedConversation } from "@/lib/domain/run-file";
import type { ShareContents, ShareLink, ShareOptions } from "@/lib/domain/share";
import { DAY_MS } from "@/lib/domain/tally";
import type { ToolSpec } from "@/lib/domain/tool";
import type { RunStore } from "@/lib/store/runs/run-store";
import type { ShareStore, StoredShare } from "@/lib/store/share-store";
import { createEventSharer, shareRun } from "@/lib/trace/share/share";
import { questionOf } from "@/lib/trace/timeline/timeline";
import { InputError } from "@/lib/utils/errors";
import { yieldToRequests } from "@/lib/utils/event-loop";
import { fileStem } from "@/lib/utils/phrases";
import { checkInput } from "../check-input";
import { requireOrigin } from "../config";
import type { StreamedFile } from "../insights/insights";
import type { Keyring, Keys } from "../keys/keys";
import type { Files } from "../projects/files";
import { readWhetstoneFile } from "../projects/project-file";
import type { Projects } from "../projects/projects";
import { turnsUpTo } from "../runs/conversation";
import { asCopy } from "../runs/recovery";
import type { Runs } from "../runs/runs";
import { publishRunFile } from "./publish";
import { writeRunFile } from "./run-file";
import { runPageOf } from "./run-page";
import { type SharedTurns, sharedTurns } from "./shared-turns";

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
  download: (token: string) => Promise<StreamedFile | undefined>;
  fork: (token: string) => Promise<{ projectId: string; runId?: string }>;
  /** What a link would show, as one HTML file. */
  page: (runId: string, options: unknown) => Promise<StreamedFile>;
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

/** The conversation as it is now. A run that is still going says so in the copy. */
async function copyNow(shared: SharedTurns): Promise<PackedConversation> {
  const conversation = await shared.whole();
  // An earlier turn may stop short of its end too, where a fork left it.
  const runs = conversation.runs.map((run, at, all) => (at === all.length - 1 ? asCopy(run) : run));
  return { ...conversation, runs };
}

const FILE_TYPES = { json: "application/json", html: "text/html; charset=utf-8" };

async function fileOf(copy: PackedConversation, kind: "json" | "html"): Promise<StreamedFile> {
  const runFile = await writeRunFile(copy);
  const pieces = kind === "html" ? await runPageOf(runFile) : runFile;
  // From the shared copy, in which the question has been masked.
  const stem = fileStem(questionOf(copy.runs.at(-1)?.events ?? []) ?? "", "run");
  return { name: `${stem}.whetstone.${kind}`, type: FILE_TYPES[kind], pieces: inTurns(pieces) };
}

async function* inTurns(pieces: string[]): AsyncGenerator<string> {
  for (const piece of pieces) {
    yield piece;
    await yieldToRequests();
  }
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

  async function copyOf(runId: string, options: unknown): Promise<PackedConversation> {
    const shared = await turnsOf(runId, checked(options));
    if (!shared) throw gone();
    return copyNow(shared);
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
    open: async (token) => (await find(token))?.views(),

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

    async tools(token) {
      const shared = await find(token);
      const run = shared?.turns.at(-1);
      return shared && run && shareRun({ ...run, events: [] }, shared.rules).setup.tools;
    },

    async download(token) {
      const shared = await find(token);
      return shared && fileOf(await copyNow(shared), "json");
    },

    async fork(token) {
      const shared = await find(token);
      if (!shared) throw new InputError("This link has been revoked, or has expired.");
      const { id: projectId, runId } = await importRuns(await copyNow(shared));
      return { projectId, runId };
    },

    page: async (runId, options) => fileOf(await copyOf(runId, options), "html"),

    async publish(runId, options, team) {
      const origin = requireOrigin(team.address.trim(), "The team's address");
      const given = team.accessToken.trim();
      const url = await publishRunFile({
        origin,
        accessToken:
          given || (await keyring.keyFor({ provider: "compatible", id: "", baseUrl: origin })),
        text: (await writeRunFile(await copyOf(runId, options))).join(""),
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
      return create((await runs.adopt(projectId, file.runs, file)).at(-1) ?? "", options);
    },
  };
}
