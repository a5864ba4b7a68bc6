// One thread serves every request, so long work must either move to a worker thread or yield to other requests.
import { createRequire } from "node:module";
import { setImmediate } from "node:timers/promises";
import type { Piscina } from "piscina";
import { InputError } from "./errors";
import type { Result } from "./result";

/** Less text than this is parsed in about the time that it takes to hand it to another thread. */
const LARGE_INPUT_CHARACTERS = 64 * 1024;
const TIME_SLICE_MS = 20;

/** The functions that the worker threads have. `lib/server/worker-tasks.ts` lists them. */
export type TaskName =
  "groupTools" | "prepareSource" | "readApi" | "readCases" | "readDocument" | "reviewTools";

let pool: Piscina | undefined;
let lastPauseAt = 0;

/** For a server. A command has no other request to serve, so it is faster without them. */
export async function startWorkerThreads(): Promise<void> {
  const { Piscina } = await import("piscina");
  pool ??= new Piscina({
    filename: createRequire(import.meta.url).resolve("#dist/worker-tasks.js"),
    minThreads: 0,
    maxThreads: 2,
    idleTimeout: 60_000,
  });
}

/** Calls a pure function: on a worker thread if its input is large, and otherwise on this one. */
export async function runTask<Args extends unknown[], Value>(
  { name, characters }: { name: TaskName; characters: number },
  task: (...args: Args) => Value,
  ...args: Args
): Promise<Awaited<Value>> {
  if (!pool || characters <= LARGE_INPUT_CHARACTERS) return await task(...args);
  const result: Result<Awaited<Value>> = await pool.run({ name, args });
  if (result.ok) return result.value;
  throw new InputError(result.error);
}

/** For each round of a long loop: yields to waiting requests when the loop has used its time slice. */
export async function yieldToRequests(): Promise<void> {
  if (performance.now() - lastPauseAt < TIME_SLICE_MS) return;
  await setImmediate();
  lastPauseAt = performance.now();
}

/** As `map`, one item at a time, and it yields to waiting requests between items. */
export async function mapInTurns<Item, Value>(
  items: Item[],
  change: (item: Item) => Value | Promise<Value>,
): Promise<Value[]> {
  const values: Value[] = [];
  for (const item of items) {
    values.push(await change(item));
    await yieldToRequests();
  }
  return values;
}
