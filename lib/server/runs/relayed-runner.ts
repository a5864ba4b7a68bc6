import type { Cluster } from "@/lib/store/cluster/cluster";
import { createQuestions } from "@/lib/store/cluster/questions";
import type { Database } from "@/lib/store/database/tables";
import type { RunStore } from "@/lib/store/runs/run-store";
import { InputError, messageOf } from "@/lib/utils/errors";
import type { Runner } from "./runner";

/** How long a follow-up waits for the process that has its module state, before any worker may take it. */
const FOLLOW_UP_WAIT_MS = 250;
const WORKER_MS = 10_000;

type RunnerCall = { method: Exclude<keyof Runner, "close" | "holds">; args: unknown[] };

/** A runner whose runs may be in any process that shares the database. */
export function relayRunner(parts: {
  local: Runner;
  db: Database;
  store: Pick<RunStore, "peek">;
  cluster: Cluster;
}): Runner & { startQueued: (jobId: string) => Promise<void> } {
  const { local, db, store, cluster } = parts;
  const questions = createQuestions<RunnerCall>(db, cluster);
  const callLocally = ({ method, args }: RunnerCall): unknown =>
    Reflect.apply(local[method], local, args);

  function answerRequestsFor(runId: string): void {
    if (!local.holds(runId)) return;
    questions
      .answer(["run_id", runId], callLocally)
      .catch((error) => console.error(`A request for a run was not answered: ${messageOf(error)}`));
  }
  cluster.listen("question", answerRequestsFor);

  const notifyOwner = (runId: string, waitMs: number) => ({
    call: () => cluster.hint("question", runId),
    waitMs,
  });

  async function control(
    method: RunnerCall["method"],
    runId: string,
    ...rest: unknown[]
  ): Promise<void> {
    const body = { method, args: [runId, ...rest] };
    if (local.holds(runId) || (await store.peek(runId))?.ended !== false) {
      await callLocally(body);
      return;
    }
    const calls = Array.from({ length: 5 }, () => notifyOwner(runId, 1_000));
    if ((await questions.ask({ runId, body }, calls)) || (await store.peek(runId))?.ended) return;
    throw new InputError(
      "The process that has this run does not answer. If it has died, the run ends as interrupted within a minute.",
    );
  }

  return {
    ...local,
    startQueued: (id) => questions.answer(["id", id], callLocally),
    stop: (runId) => control("stop", runId),
    approve: (...args) => control("approve", ...args),
    answer: (...args) => control("answer", ...args),

    async start(request) {
      const runId = request.parent?.runId;
      if (runId && local.holds(runId)) return local.start(request);
      const answer = await questions.ask({ runId, body: { method: "start", args: [request] } }, [
        ...(runId ? [notifyOwner(runId, FOLLOW_UP_WAIT_MS)] : []),
        { call: (id) => cluster.enqueue("run", id), waitMs: WORKER_MS },
      ]);
      if (answer) return answer.value as { runId: string };
      throw new InputError(
        `No worker took this run within ${WORKER_MS / 1000} seconds, so it was not started. Start one with "whetstone worker".`,
      );
    },
  };
}
