import type { StepReply } from "@/lib/domain/model";
import { groupBy, uniqueBy } from "@/lib/utils/collections";
import { parseJsonOrThrow, stringifyJson } from "@/lib/utils/json";
import { chunks } from "./database/chunks";
import type { Database } from "./database/tables";
import { batched } from "./experiments/batched";

export const LONGEST_KEPT_MS = 24 * 60 * 60 * 1000;

export type StoredAnswer = {
  requestHash: string;
  bodyHash: string;
  answeredAt: number;
  reply: Omit<StepReply, "usage" | "error">;
};

/** One project's cache of model answers. */
export type AnswerStore = {
  find: (requestHash: string) => Promise<StoredAnswer[]>;
  /** Replaces an earlier answer to the same request. */
  save: (answer: StoredAnswer) => Promise<unknown>;
};

export async function clearAnswers(db: Database, projectId: string): Promise<void> {
  await db.deleteFrom("answers").where("project_id", "=", projectId).execute();
}

/** Also deletes the expired answers of every project. */
export async function openAnswerStore(db: Database, projectId: string): Promise<AnswerStore> {
  const expiry = Date.now() - LONGEST_KEPT_MS;
  await db.deleteFrom("answers").where("answered_at", "<", expiry).execute();

  async function findAll(hashes: string[]): Promise<StoredAnswer[][]> {
    const rows = await db
      .selectFrom("answers")
      .selectAll()
      .where("project_id", "=", projectId)
      .where("request_hash", "in", hashes)
      .execute();
    const byHash = groupBy(rows, (row) => row.request_hash);
    return hashes.map((requestHash) =>
      (byHash.get(requestHash) ?? []).map((row) => ({
        requestHash,
        bodyHash: row.body_hash,
        answeredAt: row.answered_at,
        reply: parseJsonOrThrow(row.reply),
      })),
    );
  }

  async function saveAll(answers: StoredAnswer[]): Promise<never[]> {
    // PostgreSQL refuses a statement that writes one row twice.
    const rows = uniqueBy(answers, (answer) => answer.requestHash + answer.bodyHash).map(
      (answer) => ({
        project_id: projectId,
        request_hash: answer.requestHash,
        body_hash: answer.bodyHash,
        answered_at: answer.answeredAt,
        reply: stringifyJson(answer.reply),
      }),
    );
    for (const some of chunks(rows)) {
      await db
        .insertInto("answers")
        .values(some)
        .onConflict((same) =>
          same.columns(["project_id", "request_hash", "body_hash"]).doUpdateSet(({ ref }) => ({
            answered_at: ref("excluded.answered_at"),
            reply: ref("excluded.reply"),
          })),
        )
        .execute();
    }
    return [];
  }

  return { find: batched(findAll), save: batched(saveAll) };
}
