import type { Run } from "@/lib/domain/run";
import type { Database } from "@/lib/store/database/tables";
import { newId } from "@/lib/store/ids";
import { deleteRuns } from "@/lib/store/runs/delete-runs";
import type { SpanStore, StoredConversation } from "@/lib/store/span-store";
import type { SpanConversation } from "@/lib/trace/spans/join-spans";
import { callsIn, type Span, spanKey } from "@/lib/trace/spans/span";
import { shortHash } from "@/lib/trace/transcripts/reply-index";
import { stringifyJson } from "@/lib/utils/json";
import type { Runs } from "../runs/runs";

/** A conversation's spans, and the run that was written for each of its turns. */
export type SpanRecord = { spans: Span[]; runs: { id: string; hash: string }[] };

export type ReadConversation = SpanConversation & { turns: Run[] };

type Parts = { db: Database; store: SpanStore<SpanRecord>; runs: Pick<Runs, "adopt"> };

export const traceKey = (traceId: string): string => `trace ${shortHash(traceId)}`;

/** The keys that a conversation is stored under, and those of the conversations that may belong before or after it. */
export function keysOf({ spans, lastRequest }: SpanConversation): {
  own: string[];
  wanted: string[];
} {
  const start = spans.find((span) => span.kind === "model")?.historyKey;
  // A request that failed is sent again with the same history.
  const end = lastRequest?.error ? lastRequest.historyKey : lastRequest?.replyKey;
  const ran = new Set(spans.flatMap((span) => (span.kind === "tool" ? span.callId : [])));
  const called = spans.flatMap((span) => (span.kind === "model" ? callsIn(span.reply) : []));
  const callsWithoutSpan = called.map(({ id }) => id).filter((id) => !ran.has(id));
  const spansWithoutCall = lastRequest ? [] : [...ran];
  const named = (name: string, keys: (string | undefined)[]): string[] =>
    [...new Set(keys)].flatMap((key) => (key ? `${name} ${shortHash(key)}` : []));
  return {
    own: [
      ...new Set(spans.map(({ traceId }) => traceKey(traceId))),
      ...named("starts", [start, ...spansWithoutCall]),
      ...named("ends", [end, ...callsWithoutSpan]),
    ],
    wanted: [
      ...named("ends", [start, ...spansWithoutCall]),
      ...named("starts", [end, ...callsWithoutSpan]),
    ],
  };
}

/** Each covers the turns before it too, since a run points at the last event of its parent. */
function hashesOf(turns: Run[]): string[] {
  let hash = stringifyJson(turns[0]?.setup);
  return turns.map(({ events }) => {
    hash = shortHash(hash + stringifyJson(events));
    return hash;
  });
}

/**
 * Stores conversations in place of the `stored` ones whose spans they now have. A turn that has
 * changed is written again under its id, so its address and its links stay.
 */
export async function writeConversations(
  projectId: string,
  {
    conversations,
    stored,
  }: { conversations: ReadConversation[]; stored: StoredConversation<SpanRecord>[] },
  { db, store, runs }: Parts,
): Promise<void> {
  const storedIds = new Set(stored.flatMap(({ body }) => body.runs.map(({ id }) => id)));
  const children = await store.childrenOf(projectId, [...storedIds]);
  const forked = new Set(children.flatMap(({ id, parent }) => (storedIds.has(id) ? [] : parent)));
  // A fork points at an event of its run, so that run and the turns before it must stay as they are.
  const frozen = new Set(
    stored.flatMap(({ body }) =>
      body.runs.slice(0, body.runs.findLastIndex(({ id }) => forked.has(id)) + 1),
    ),
  );
  const unclaimed = new Map(stored.map((each) => [spanKey(each.body.spans[0] as Span), each]));

  const plans = conversations.map((conversation) => {
    const { spans, turns } = conversation;
    const key = spans.map(spanKey).find((each) => unclaimed.has(each)) ?? "";
    const earlier = unclaimed.get(key);
    unclaimed.delete(key);
    const old = earlier?.body.runs ?? [];
    const hashes = hashesOf(turns);
    const changed = hashes.findIndex(
      (hash, turn) => earlier?.isPending || hash !== old[turn]?.hash,
    );
    const kept = changed < 0 ? turns.length : changed;
    const keepsIds = old.slice(kept).every((run) => !frozen.has(run));
    const written = hashes.map((hash, turn) => ({
      id: ((turn < kept || keepsIds) && old[turn]?.id) || newId(),
      hash,
    }));
    const [body, runIds] = [{ spans, runs: written }, written.map(({ id }) => id)];
    return { id: newId(), body, keys: keysOf(conversation).own, runIds, turns, kept };
  });

  // The spans come first: whatever fails after this, the runs can be written again from them.
  await store.replace(
    projectId,
    stored.map(({ id }) => id),
    plans,
  );
  const inUse = new Set([
    ...plans.flatMap(({ runIds }) => runIds),
    ...[...frozen].map(({ id }) => id),
  ]);
  await deleteRuns(
    db,
    [...storedIds].filter((id) => !inUse.has(id)),
  );
  const rewritten = plans.flatMap(({ runIds, kept }) => runIds.slice(kept));
  await deleteRuns(
    db,
    rewritten.filter((id) => storedIds.has(id)),
    { willBeRewritten: true },
  );
  await Promise.all(
    plans.map(({ runIds, turns, kept }) => {
      const [runId, previous] = [runIds[kept - 1], turns[kept - 1]];
      const parent = runId && previous ? { runId, seq: previous.events.length - 1 } : undefined;
      return runs.adopt(projectId, turns.slice(kept), undefined, {
        ids: runIds.slice(kept),
        parent,
      });
    }),
  );
  await store.markWritten(plans.map(({ id }) => id));
}
