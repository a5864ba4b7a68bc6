import { Logger, makeWorkerUtils, type Runner, run } from "graphile-worker";
import type { PoolClient } from "pg";
import { messageOf } from "@/lib/utils/errors";
import { chunks } from "../database/chunks";
import { createPool } from "../database/postgres";

const CHANNEL = "whetstone";
const JOBS_SCHEMA = "whetstone_jobs";
/** Names the connections of a process that has the access token. */
const HAS_TOKEN_APP_NAME = "whetstone guarded";
const RECONNECT_MS = 1_000;
/** PostgreSQL takes 8,000 bytes in one notification. */
const IDS_PER_NOTIFICATION = 200;

/** A run has new events, another process has a request for a run, or a request has been answered. */
type Topic = "events" | "question" | "answer";
type Job = "run" | "experiment";

/** How the processes that share a PostgreSQL reach each other. */
export type Cluster = {
  /** Only a hint to look in the database: it may be lost, so every listener also polls. */
  hint: (topic: Topic, id: string) => void;
  listen: (topic: Topic, hear: (id: string) => void) => void;
  enqueue: (job: Job, id: string) => Promise<void>;
  /** Takes jobs until `stopWork`. A job only starts the work, which then runs under a lease. */
  work: (jobs: Record<Job, (id: string) => Promise<void>>) => Promise<void>;
  stopWork: () => Promise<void>;
  /** Whether a process with an access token is connected. */
  hasGuarded: () => Promise<boolean>;
  close: () => Promise<void>;
};

export async function joinCluster(url: string, isGuarded: boolean): Promise<Cluster> {
  const pool = createPool(url, 6, isGuarded ? HAS_TOKEN_APP_NAME : undefined);
  const logger = new Logger(() => (level, message) => {
    if (level === "error") console.error(message);
  });
  const options = { pgPool: pool, schema: JOBS_SCHEMA, logger };
  const queue = await makeWorkerUtils(options);
  await queue.migrate();

  const self = crypto.randomUUID();
  const listeners = new Map<string, (id: string) => void>();
  const unsent = new Map<Topic, Set<string>>();
  let listener: PoolClient | undefined;
  let reconnect: NodeJS.Timeout | undefined;
  let worker: Runner | undefined;
  let closed = false;

  function disconnect(): void {
    listener?.release(true);
    listener = undefined;
    clearTimeout(reconnect);
    if (!closed) reconnect = setTimeout(connect, RECONNECT_MS);
  }

  async function connect(): Promise<void> {
    try {
      listener = await pool.connect();
      if (closed) return disconnect();
      listener.once("error", disconnect).on("notification", ({ payload = "" }) => {
        const [sender, topic = "", ...ids] = payload.split(" ");
        if (sender !== self) for (const id of ids) listeners.get(topic)?.(id);
      });
      await listener.query(`listen ${CHANNEL}`);
    } catch {
      disconnect();
    }
  }

  function send(): void {
    const payloads = [...unsent].flatMap(([topic, ids]) =>
      chunks([...ids], IDS_PER_NOTIFICATION).map((some) => [self, topic, ...some].join(" ")),
    );
    unsent.clear();
    pool
      .query("select pg_notify($1, payload) from unnest($2::text[]) payload", [CHANNEL, payloads])
      .catch(
        (error) => closed || console.error(`Other instances were not told: ${messageOf(error)}`),
      );
  }

  async function stopWork(): Promise<void> {
    await worker?.stop();
    worker = undefined;
  }

  await connect();
  return {
    stopWork,
    listen: (topic, hear) => void listeners.set(topic, hear),

    async hasGuarded() {
      const { rows } = await pool.query(
        "select from pg_stat_activity where datname = current_database() and application_name = $1",
        [HAS_TOKEN_APP_NAME],
      );
      return rows.length > 0;
    },

    hint(topic, id) {
      if (unsent.size === 0) setImmediate(send);
      unsent.set(topic, (unsent.get(topic) ?? new Set<string>()).add(id));
    },

    async enqueue(job, id) {
      await queue.addJob(job, { id }, { maxAttempts: 1 });
    },

    async work(jobs) {
      const tasks = Object.entries(jobs).map(([name, job]) => [
        name,
        (payload: { id: string }) => job(payload.id),
      ]);
      const taskList = Object.fromEntries(tasks);
      worker = await run({
        ...options,
        taskList,
        concurrency: 4,
        noHandleSignals: true,
        crontab: "",
      });
    },

    async close() {
      closed = true;
      await stopWork();
      disconnect();
      await queue.release();
      await pool.end();
    },
  };
}
