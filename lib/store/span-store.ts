import { sql } from "kysely";
import { parseJsonOrThrow, stringifyJson } from "@/lib/utils/json";
import { chunks } from "./database/chunks";
import type { Database } from "./database/tables";
import { firstIdAt } from "./ids";

/** Any number that no other program on the database uses as an advisory lock. */
const LOCK_ID = 74_318;

export type StoredConversation<Body> = {
  id: string;
  /** Its runs may not have been written yet. */
  isPending: boolean;
  body: Body;
};

/** `keys` are what later spans find it by. It is deleted together with any of `runIds`. */
type NewConversation<Body> = { id: string; body: Body; keys: string[]; runIds: string[] };

/** Keeps the received spans of each conversation, so that late spans can complete its runs. */
export type SpanStore<Body> = {
  /** For each time that a key is given, one more of the latest conversations that have it. `allOf` has no such limit. */
  find: (projectId: string, keys: string[], allOf: string[]) => Promise<StoredConversation<Body>[]>;
  /** In one transaction. The added ones are pending until `markWritten`. */
  replace: (projectId: string, oldIds: string[], added: NewConversation<Body>[]) => Promise<void>;
  markWritten: (ids: string[]) => Promise<void>;
  pending: () => Promise<(StoredConversation<Body> & { projectId: string })[]>;
  deleteOlderThan: (time: number) => Promise<void>;
  /** The runs that follow or fork from one of these. */
  childrenOf: (projectId: string, runIds: string[]) => Promise<{ id: string; parent: string }[]>;
  /** Keeps the other servers on the same database from doing such work at the same time. */
  exclusively: <Value>(work: () => Promise<Value>) => Promise<Value>;
};

const runKey = (runId: string): string => `run ${runId}`;

async function deleteConversations(tx: Database, ids: string[]): Promise<void> {
  for (const some of chunks(ids)) {
    await tx.deleteFrom("span_keys").where("conversation_id", "in", some).execute();
    await tx.deleteFrom("span_conversations").where("id", "in", some).execute();
  }
}

export async function deleteSpansOfRuns(tx: Database, runIds: string[]): Promise<void> {
  const keys = tx.selectFrom("span_keys").select("conversation_id");
  const rows = await keys.where("key", "in", runIds.map(runKey)).execute();
  await deleteConversations(
    tx,
    rows.map((row) => row.conversation_id),
  );
}

export function createSpanStore<Body>(db: Database, isShared: boolean): SpanStore<Body> {
  const conversations = db.selectFrom("span_conversations").selectAll();

  async function read(query: typeof conversations) {
    return (await query.execute()).map((row) => ({
      id: row.id,
      projectId: row.project_id,
      isPending: row.is_pending === 1,
      body: parseJsonOrThrow<Body>(row.body),
    }));
  }

  return {
    async find(projectId, keys, allOf) {
      const wanted = new Map(allOf.map((key) => [key, Number.POSITIVE_INFINITY]));
      for (const key of keys) wanted.set(key, (wanted.get(key) ?? 0) + 1);
      const ids = new Set<string>();
      for (const some of chunks([...wanted.keys()])) {
        const rows = await db
          .selectFrom("span_keys")
          .select(["key", "conversation_id"])
          .where("key", "in", some)
          .where("project_id", "=", projectId)
          .orderBy("conversation_id", "desc")
          .execute();
        for (const { key, conversation_id } of rows) {
          const left = wanted.get(key) ?? 0;
          if (left > 0) ids.add(conversation_id);
          wanted.set(key, left - 1);
        }
      }
      const pages = chunks([...ids]).map((some) => read(conversations.where("id", "in", some)));
      return (await Promise.all(pages)).flat();
    },

    replace: (project_id, oldIds, added) =>
      db.transaction().execute(async (tx) => {
        await deleteConversations(tx, oldIds);
        const rows = added.map(({ id, body }) => ({
          id,
          project_id,
          is_pending: 1 as const,
          body: stringifyJson(body),
        }));
        for (const some of chunks(rows))
          await tx.insertInto("span_conversations").values(some).execute();
        const keyRows = added.flatMap(({ id, keys, runIds }) =>
          [...keys, ...runIds.map(runKey)].map((key) => ({ key, project_id, conversation_id: id })),
        );
        for (const some of chunks(keyRows)) await tx.insertInto("span_keys").values(some).execute();
      }),

    async markWritten(ids) {
      const update = db.updateTable("span_conversations").set({ is_pending: 0 });
      for (const some of chunks(ids)) await update.where("id", "in", some).execute();
    },

    pending: () => read(conversations.where("is_pending", "=", 1)),

    async deleteOlderThan(time) {
      // Ids sort by the time of the last change.
      const id = firstIdAt(time);
      await db.deleteFrom("span_keys").where("conversation_id", "<", id).execute();
      await db.deleteFrom("span_conversations").where("id", "<", id).execute();
    },

    async childrenOf(projectId, runIds) {
      const pages = chunks(runIds.toSorted()).map((some) =>
        db
          .selectFrom("runs")
          .select(["id", "parent_id as parent"])
          .where("project_id", "=", projectId)
          .where("experiment_id", "is", null)
          // A run is made after its parent, so the index limits the search to recent runs.
          .where("id", ">", some[0] ?? "")
          .where("parent_id", "in", some)
          .$narrowType<{ parent: string }>()
          .execute(),
      );
      return (await Promise.all(pages)).flat();
    },

    exclusively: (work) =>
      isShared
        ? db.transaction().execute(async (tx) => {
            await sql`select pg_advisory_xact_lock(${LOCK_ID})`.execute(tx);
            return work();
          })
        : work(),
  };
}
