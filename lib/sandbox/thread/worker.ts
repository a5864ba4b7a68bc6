import { parentPort } from "node:worker_threads";
import { LRUCache } from "lru-cache";
import { messageOf } from "@/lib/utils/errors";
import type { ZodBundle } from "../program/program";
import type { FromVm, ToVm } from "../protocol";
import { createEngine, OutOfMemory, type QuickJsEngine } from "./engine";
import {
  LOADING,
  type MemorySnapshot,
  type ThreadJob,
  type ThreadReport,
  type VmStart,
} from "./messages";
import { restoreSnapshot, takeSnapshot } from "./snapshot";

const bases = new Map<string, MemorySnapshot>();
/** Snapshots of freshly loaded sources. They expire soon, since a module may have read the clock. */
const loaded = new LRUCache<string, { snapshot: MemorySnapshot; messages: FromVm[] }>({
  ttl: 5_000,
  maxSize: 64 * 1024 * 1024,
  sizeCalculation: ({ snapshot }) => snapshot.pages.byteLength,
});
let held: QuickJsEngine | undefined;
/** The buffer of the last restored snapshot, reused for the next one. */
let spare: ArrayBuffer | undefined;

function report(message: ThreadReport): void {
  parentPort?.postMessage(message, message.type === "parked" ? [message.snapshot.pages] : []);
}

async function restore(snapshot: MemorySnapshot, used?: number[]): Promise<QuickJsEngine> {
  const fits = held?.memory.buffer.byteLength === snapshot.byteLength;
  const engine = held && fits ? held : await createEngine(snapshot.byteLength);
  restoreSnapshot(engine.memory, snapshot, engine === held ? used : undefined);
  return engine;
}

async function withLibraries(libraries: ZodBundle[]): Promise<QuickJsEngine> {
  const base = bases.get(libraries.join());
  if (base) return restore(base);
  const engine = await createEngine();
  for (const bundle of ["vm", ...libraries]) engine.install(bundle);
  bases.set(libraries.join(), takeSnapshot(engine.memory));
  return engine;
}

async function start({ key, program, libraries, seed }: VmStart): Promise<QuickJsEngine> {
  const ready = loaded.get(key);
  const engine = await (ready ? restore(ready.snapshot) : withLibraries(libraries));
  report({ type: "started" });
  engine.enter("receive", JSON.stringify({ type: "seed", seed: seed ?? 0 } satisfies ToVm));
  const messages = ready?.messages ?? engine.enter("load", program);
  if (
    !ready &&
    seed !== undefined &&
    messages.some((message) => message.type === "loaded" && message.reusable)
  ) {
    loaded.set(key, { snapshot: takeSnapshot(engine.memory), messages });
  }
  report({ type: "output", owner: LOADING, messages });
  return engine;
}

async function run({ park, vm, envelopes }: ThreadJob): Promise<void> {
  const parked = park && held ? takeSnapshot(held.memory, spare) : undefined;
  if (parked) report({ type: "parked", snapshot: parked });
  if (vm) spare = "snapshot" in vm ? vm.snapshot.pages : undefined;
  if (vm && "start" in vm) held = await start(vm.start);
  else {
    if (vm) held = await restore(vm.snapshot, parked?.offsets);
    report({ type: "started" });
  }
  for (const { owner, json } of envelopes) {
    report({ type: "output", owner, messages: held?.enter("receive", json) ?? [] });
  }
}

parentPort?.on("message", (job: ThreadJob) =>
  run(job).then(
    () => report({ type: "done" }),
    (error) => {
      held = undefined;
      const cause = error instanceof OutOfMemory ? "memory" : "fault";
      report({ type: "crashed", cause, detail: messageOf(error) });
    },
  ),
);
