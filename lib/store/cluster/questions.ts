import { InputError, messageOf } from "@/lib/utils/errors";
import { parseJsonOrThrow, stringifyJson } from "@/lib/utils/json";
import type { Result } from "@/lib/utils/result";
import type { Database } from "../database/tables";
import { newId } from "../ids";
import type { Cluster } from "./cluster";

const POLL_MS = 250;
/** Longer than any answer takes, even one that has to compile a large source. */
const ANSWER_MS = 60_000;

/** Requests that one process leaves in the database, and that exactly one other carries out. */
type Questions<Body> = {
  /**
   * Each `call` notifies other processes of the question. The next is tried if no answer came in `waitMs`.
   * Returns `undefined`, and deletes the question, if no process claimed it.
   */
  ask: (
    question: { runId?: string; body: Body },
    calls: { call: (id: string) => unknown; waitMs: number }[],
  ) => Promise<{ value: unknown } | undefined>;
  /** Does nothing for a question that another process has claimed. */
  answer: (where: ["id" | "run_id", string], work: (body: Body) => unknown) => Promise<void>;
};

export function createQuestions<Body>(db: Database, cluster: Cluster): Questions<Body> {
  const waiting = new Map<string, () => void>();
  cluster.listen("answer", (id) => waiting.get(id)?.());
  const remove = db.deleteFrom("questions");

  async function answerWithin(id: string, ms: number): Promise<{ value: unknown } | undefined> {
    const read = db.selectFrom("questions").select("answer").where("id", "=", id);
    const deadline = Date.now() + ms;
    while (Date.now() < deadline) {
      const heard = new Promise<void>((resolve) => {
        waiting.set(id, resolve);
        setTimeout(resolve, POLL_MS);
      });
      const { answer } = await read.executeTakeFirstOrThrow();
      if (answer) {
        const result: Result<unknown> = parseJsonOrThrow(answer);
        if (!result.ok) throw new InputError(result.error);
        return result;
      }
      await heard;
    }
    return undefined;
  }

  return {
    async ask({ runId, body }, calls) {
      const id = newId();
      const row = { id, run_id: runId, asked_at: Date.now(), body: stringifyJson(body) };
      await db.insertInto("questions").values(row).execute();
      try {
        for (const { call, waitMs } of calls) {
          await call(id);
          const answer = await answerWithin(id, waitMs);
          if (answer) return answer;
        }
        const untaken = remove.where("id", "=", id).where("body", "is not", null).returning("id");
        return (await untaken.executeTakeFirst()) ? undefined : await answerWithin(id, ANSWER_MS);
      } finally {
        waiting.delete(id);
        // Also deletes old questions that were left by a process that crashed.
        const stale = Date.now() - 10 * ANSWER_MS;
        await remove.where((is) => is("id", "=", id).or("asked_at", "<", stale)).execute();
      }
    },

    async answer([column, value], work) {
      const open = db.selectFrom("questions").select(["id", "body"]).where(column, "=", value);
      for (const { id, body } of await open.orderBy("id").execute()) {
        const update = db.updateTable("questions").where("id", "=", id);
        const take = update.set({ body: null }).where("body", "is not", null).returning("id");
        if (!body || !(await take.executeTakeFirst())) continue;
        let result: Result<unknown>;
        try {
          result = { ok: true, value: await work(parseJsonOrThrow(body)) };
        } catch (error) {
          result = { ok: false, error: messageOf(error) };
        }
        await update.set({ answer: stringifyJson(result) }).execute();
        waiting.get(id)?.();
        cluster.hint("answer", id);
      }
    },
  };
}
