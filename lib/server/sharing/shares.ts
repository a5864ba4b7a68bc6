import type { RunEvent } from "@/lib/domain/event";
import { newProject } from "@/lib/domain/new-project";
import type { RunView } from "@/lib/domain/run";
import type { PackedConversation } from "@/lib/domain/run-file";
import type { ShareContents, ShareLink, ShareOptions } from "@/lib/domain/share";
import type { ToolSpec } from "@/lib/domain/tool";
import type { RunStore } from "@/lib/store/runs/run-store";
import { createEventSharer, shareRun } from "@/lib/trace/share/share";
import { type Card, unfurl } from "@/lib/trace/share/unfurl";
import { questionOf } from "@/lib/trace/timeline/timeline";
import { InputError } from "@/lib/utils/errors";
import { mapInTurns, yieldToRequests } from "@/lib/utils/event-loop";
import { stringifyJson } from "@/lib/utils/json";
import { fileStem } from "@/lib/utils/phrases";
import { requireOrigin } from "../config";
import type { StreamedFile } from "../insights/insights";
import type { Keyring, Keys } from "../keys/keys";
import type { Files } from "../projects/files";
import { readWhetstoneFile } from "../projects/project-file";
import type { Projects } from "../projects/projects";
import { turnsUpTo } from "../runs/conversation";
import { copyOfLastTurn } from "../runs/recovery";
import type { Runs } from "../runs/runs";
import { checkShareOptions, type Links } from "./links";
import { publishRunFile } from "./publish";
import { jsonList, writeRunFile } from "./run-file";
import { runPageOf } from "./run-page";
import { type SharedTurns, sharedTurns } from "./shared-turns";

/** A token that is unknown, expired or revoked gives nothing, whatever is asked of it. */
export type Shares = Pick<Links, "list" | "revoke"> & {
  create: (runId: string, options: ShareOptions) => Promise<ShareLink>;
  open: (token: string) => Promise<RunView[] | undefined>;
  /** What the link's page starts with. A long conversation is left out, and comes from `turns`. */
  landing: (token: string) => Promise<{ card: Card; conversation?: RunView[] } | undefined>;
  /** What `open` gives, as JSON. */
  turns: (token: string) => Promise<StreamedFile | undefined>;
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
  ) => Promise<ShareLink>;
  /** The other end of `publish`. */
  receive: (runFile: string, expiresInDays?: number) => Promise<ShareLink>;
};

/** The conversation as it is now. A run that is still going says so in the copy. */
async function copyNow(shared: SharedTurns): Promise<PackedConversation> {
  const conversation = await shared.whole();
  // An earlier turn may stop short of its end too, where a fork left it.
  const runs = conversation.runs.map((run, at, all) =>
    at === all.length - 1 ? copyOfLastTurn(run, Date.now() - run.startedAt) : run,
  );
  return { ...conversation, runs };
}

/** The server draws a conversation of up to this size itself, so that it shows at once. */
const SHORT = { turns: 20, characters: 200_000 };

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
  links: Links;
  runStore: RunStore;
  runs: Runs;
  projects: Pick<Projects, "ensure">;
  keys: Keys;
  keyring: Keyring;
  importRuns: Files["importRuns"];
}): Shares {
  const { links, runStore, runs, projects, keys, keyring, importRuns } = parts;
  const gone = (): InputError => new InputError("This run no longer exists.");

  async function find(token: string): Promise<SharedTurns | undefined> {
    const link = await links.open("run", token);
    const turns = link ? await turnsUpTo(runStore, link.subjectId) : [];
    if (!link || turns.length === 0) return undefined;
    return sharedTurns(runStore, turns, link.contents, link.secrets);
  }

  const open: Shares["open"] = async (token) => (await find(token))?.views();

  async function copyOf(runId: string, contents: ShareContents): Promise<PackedConversation> {
    const turns = await turnsUpTo(runStore, runId);
    if (turns.length === 0) throw gone();
    return copyNow(sharedTurns(runStore, turns, contents, await keyring.secrets()));
  }

  async function create(runId: string, options: ShareOptions): Promise<ShareLink> {
    return links.create(runId, checkShareOptions(options), async () => {
      if (!(await runs.projectOf(runId))) throw gone();
      return { runId };
    });
  }

  return {
    create,
    list: links.list,
    revoke: links.revoke,
    open,

    async landing(token) {
      const conversation = await open(token);
      if (!conversation) return undefined;
      const isShort =
        conversation.length <= SHORT.turns &&
        stringifyJson(conversation).length <= SHORT.characters;
      return { card: unfurl(conversation), conversation: isShort ? conversation : undefined };
    },

    async turns(token) {
      const conversation = await open(token);
      if (!conversation) return undefined;
      const pieces = jsonList(await mapInTurns(conversation, (run) => stringifyJson(run)));
      return { name: "turns.json", type: FILE_TYPES.json, pieces: inTurns(pieces) };
    },

    async follow(token, afterSeq, signal) {
      const shared = await find(token);
      const run = shared?.turns.at(-1);
      if (!shared || !run) return undefined;
      const share = createEventSharer(run, shared.rules);
      return (async function* () {
        // From the start, because what an event may show depends on those before it.
        for await (const events of runs.follow(run.id, -1, signal)) {
          if (!(await links.exists(token))) return;
          shared.learn(events);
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

    page: async (runId, options) => fileOf(await copyOf(runId, checkShareOptions(options)), "html"),

    async publish(runId, given, team) {
      const options = checkShareOptions(given);
      const origin = requireOrigin(team.address.trim(), "The team's address");
      const typedToken = team.accessToken.trim();
      return links.create(`${runId} to ${origin}`, options, async () => {
        const copy = await copyOf(runId, options);
        const url = await publishRunFile({
          origin,
          accessToken: typedToken || (await keyring.keyOfOrigin(origin)),
          body: (await writeRunFile(copy)).join(""),
          expiresInDays: options.expiresInDays,
        });
        if (typedToken) await keys.set(origin, typedToken);
        const title = (await runStore.get(runId))?.heading.prompt ?? "";
        return { published: { runId, url, title } };
      });
    },

    async receive(runFile, expiresInDays) {
      const file = readWhetstoneFile(runFile);
      if (!("runs" in file)) throw new InputError("Only a run can be published, not a project.");
      // The sender has chosen what the file holds.
      const includeSource = file.runs.some(({ setup }) => setup.sources.length > 0);
      const options = checkShareOptions({ includeSource, expiresInDays });
      const projectId = await projects.ensure("published", newProject({ name: "Published runs" }));
      return create((await runs.adopt(projectId, file.runs, file)).at(-1) ?? "", options);
    },
  };
}
