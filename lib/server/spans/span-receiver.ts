import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import { BUILTIN_MODEL } from "@/lib/domain/new-project";
import type { RunSetup } from "@/lib/domain/run";
import type { Sandbox } from "@/lib/sandbox/sandbox";
import type { Database } from "@/lib/store/database/tables";
import { createSpanStore, type StoredConversation } from "@/lib/store/span-store";
import { joinSpans } from "@/lib/trace/spans/join-spans";
import { readSpans } from "@/lib/trace/spans/read-spans";
import type { RawSpan, Span } from "@/lib/trace/spans/span";
import { spanTranscript } from "@/lib/trace/spans/span-transcript";
import { messageOf, NotFoundError } from "@/lib/utils/errors";
import type { Projects } from "../projects/projects";
import { createToolCapture } from "../recorder/captured-tools";
import type { Runs } from "../runs/runs";
import { createRunReader } from "../transcripts/transcript-runs";
import { type PartialSuccess, partialSuccessOf } from "./partial-success";
import { keysOf, type SpanRecord, traceKey, writeConversations } from "./span-runs";

const DAY_MS = 24 * 60 * 60 * 1000;
/** How long a conversation's spans are kept for late ones to join. Its runs stay. */
const KEEP_SPANS_MS = 7 * DAY_MS;

export type SpanReceiver = {
  /** Resolves once the spans and their runs are stored. A project that is left out is the default one. */
  receive: (spans: RawSpan[], projectId?: string) => Promise<PartialSuccess | undefined>;
  /** Writes the runs that a process did not finish before it died. */
  recover: () => Promise<void>;
  close: () => Promise<void>;
};

export function createSpanReceiver(parts: {
  db: Database;
  /** Other servers use the same database. */
  isShared: boolean;
  projects: Projects;
  runs: Pick<Runs, "adopt">;
  sandbox: Sandbox;
  defaultProject: () => Promise<string>;
}): SpanReceiver {
  const store = createSpanStore<SpanRecord>(parts.db, parts.isShared);
  const queue = pLimit(1);
  const oneAtATime = <Value>(work: () => Promise<Value>): Promise<Value> =>
    queue(() => store.exclusively(work));
  const readRuns = createRunReader();
  const captures = new LRUCache({
    max: 100,
    memoMethod: (id: string) => ({
      tools: createToolCapture(id, parts),
      seen: new WeakSet<RunSetup>(),
    }),
  });
  let sweptAt = 0;

  async function write(
    projectId: string,
    spans: Span[],
    stored: StoredConversation<SpanRecord>[],
  ): Promise<void> {
    const { tools, seen } = captures.memo(projectId);
    const all = [...stored.flatMap(({ body }) => body.spans), ...spans];
    const conversations = joinSpans(all).map((conversation) => {
      const read = readRuns(spanTranscript(conversation.spans));
      const setup = read.runs[0]?.setup;
      if (setup && read.tools.length > 0 && !seen.has(setup)) {
        seen.add(setup);
        // Spans do not say where the model is served, so it cannot become the project's.
        tools.add({ ...setup, model: BUILTIN_MODEL });
      }
      return { ...conversation, turns: read.runs };
    });
    await writeConversations(projectId, { conversations, stored }, { ...parts, store });
    await tools.flush();
  }

  /** Gives the stored conversations that the spans may belong to, with all others of these traces. */
  async function add(projectId: string, spans: Span[], traceIds: string[]) {
    if ((await parts.projects.revisionOf(projectId)) === undefined)
      throw new NotFoundError(`There is no project with the id "${projectId.slice(0, 40)}".`);
    if (Date.now() - sweptAt > DAY_MS) {
      sweptAt = Date.now();
      await store.deleteOlderThan(sweptAt - KEEP_SPANS_MS);
    }
    const wanted = joinSpans(spans).flatMap((conversation) => keysOf(conversation).wanted);
    const stored = await store.find(projectId, wanted, traceIds.map(traceKey));
    if (spans.length > 0) await write(projectId, spans, stored);
    return stored;
  }

  return {
    async receive(sent, projectId) {
      if (sent.length === 0) return undefined;
      const hasIds = ({ traceId, id }: RawSpan): boolean => traceId !== "" && id !== "";
      const { spans, skipped } = readSpans(sent.filter(hasIds));
      const traceIds = [...new Set(sent.map(({ traceId }) => traceId))];
      const stored = await oneAtATime(async () =>
        add(projectId ?? (await parts.defaultProject()), spans, traceIds),
      );
      const earlier = stored.flatMap(({ body }) => body.spans);
      const withoutIds = sent.length - spans.length - skipped.length;
      return partialSuccessOf({ spans, skipped, earlier, withoutIds });
    },

    recover: () =>
      oneAtATime(async () => {
        for (const conversation of await store.pending()) {
          await write(conversation.projectId, [], [conversation]).catch((error) =>
            console.error(`The runs of a received trace were not written: ${messageOf(error)}`),
          );
        }
      }),

    close: () => queue(() => {}),
  };
}
