// The process of one local model. It takes one job at a time, and ends with its parent.

import pLimit from "p-limit";
import { messageOf } from "@/lib/utils/errors";
import { parseJsonOrThrow } from "@/lib/utils/json";
import type { Engine, Launch, Order, Report } from "../protocol";
import { loadChatEngine } from "./chat-engine";
import { loadEmbeddingEngine } from "./embedding-engine";

const launch: Launch = parseJsonOrThrow(process.argv[2] ?? "");
const load = launch.kind === "chat" ? loadChatEngine : loadEmbeddingEngine;
const oneAtATime = pLimit(1);
const stoppers = new Map<number, AbortController>();
const send = (report: Report): void => void process.send?.(report);
let engine: Engine<never, unknown> | undefined;

async function work(id: number, job: never, signal: AbortSignal): Promise<void> {
  try {
    signal.throwIfAborted();
    engine ??= await load(launch);
    for await (const item of engine(job, signal)) send({ id, item });
    send({ id });
  } catch (error) {
    send({ id, error: messageOf(error) });
  } finally {
    stoppers.delete(id);
  }
}

process.on("message", ({ id, job }: Order) => {
  if (!job) return stoppers.get(id)?.abort();
  const stopper = new AbortController();
  stoppers.set(id, stopper);
  void oneAtATime(work, id, job as never, stopper.signal);
});
// A plain exit would wait for the native code to finish what it is computing.
process.on("disconnect", () => process.kill(process.pid, "SIGKILL"));
