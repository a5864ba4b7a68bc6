// The process of one local model. It takes one job at a time, and ends with its parent.

import pLimit from "p-limit";
import { messageOf } from "@/lib/utils/errors";
import { parseJsonOrThrow } from "@/lib/utils/json";
import type { JobRequest, JobUpdate, LaunchOptions, LocalEngine } from "../protocol";
import { loadChatEngine } from "./chat-engine";
import { loadEmbeddingEngine } from "./embedding-engine";

const launch: LaunchOptions = parseJsonOrThrow(process.argv[2] ?? "");
const load = launch.kind === "chat" ? loadChatEngine : loadEmbeddingEngine;
const oneAtATime = pLimit(1);
const controllers = new Map<number, AbortController>();
const send = (report: JobUpdate): void => void process.send?.(report);
let engine: LocalEngine<never, unknown> | undefined;

async function work(id: number, job: never, signal: AbortSignal): Promise<void> {
  try {
    signal.throwIfAborted();
    engine ??= await load(launch);
    for await (const item of engine(job, signal)) send({ id, item });
    send({ id });
  } catch (error) {
    send({ id, error: messageOf(error) });
  } finally {
    controllers.delete(id);
  }
}

process.on("message", ({ id, job }: JobRequest) => {
  if (!job) return controllers.get(id)?.abort();
  const controller = new AbortController();
  controllers.set(id, controller);
  void oneAtATime(work, id, job as never, controller.signal);
});
// A plain exit would wait for the native code to finish what it is computing.
process.on("disconnect", () => process.kill(process.pid, "SIGKILL"));
