import { parentPort } from "node:worker_threads";
import { messageOf } from "@/lib/utils/errors";
import type { ZodBundle } from "../program/program";
import { createEngine, OutOfMemory, type QuickJsEngine } from "./engine";
import {
  LOADING,
  type MemorySnapshot,
  seedEnvelope,
  type ThreadJob,
  type ThreadReport,
  transferable,
  type VmStart,
} from "./messages";
import { changedOffsets, type Pages, pagesOf, takeSnapshot, writePages } from "./snapshot";

type Base = { byteLength: number; pages: Pages };

const EMPTY: Base = { byteLength: 0, pages: new Map() };
const withLibrariesLoaded = new Map<string, Base>();
let held: QuickJsEngine | undefined;
/** The memory of the held VM when it had loaded. */
let base = EMPTY;

function report(message: ThreadReport): void {
  parentPort?.postMessage(message, message.type === "parked" ? transferable(message.changes) : []);
}

function baseOf(snapshot: MemorySnapshot): Base {
  return { byteLength: snapshot.byteLength, pages: pagesOf(snapshot) };
}

/** Erases all that the previous VM left. `changed` says where that differs from the base, if known. */
async function restore(
  { byteLength, pages }: Base,
  changes?: MemorySnapshot,
  changed?: number[],
): Promise<QuickJsEngine> {
  const size = changes?.byteLength ?? byteLength;
  const engine = held?.memory.buffer.byteLength === size ? held : await createEngine(size);
  const { memory } = engine;
  writePages(memory, pages, (engine === held && changed) || changedOffsets(memory, pages));
  if (changes) writePages(memory, pagesOf(changes), changes.offsets);
  return engine;
}

async function withLibraries(libraries: ZodBundle[]): Promise<QuickJsEngine> {
  const ready = withLibrariesLoaded.get(libraries.join());
  if (ready) return restore(ready);
  const engine = await createEngine();
  for (const bundle of ["vm", ...libraries]) engine.install(bundle);
  withLibrariesLoaded.set(libraries.join(), baseOf(takeSnapshot(engine.memory)));
  return engine;
}

async function start({ program, libraries, seed }: VmStart): Promise<QuickJsEngine> {
  base = EMPTY;
  const engine = await withLibraries(libraries);
  report({ type: "started" });
  engine.enter("receive", seedEnvelope(seed).json);
  const messages = engine.enter("load", program);
  if (seed !== undefined) {
    const snapshot = takeSnapshot(engine.memory);
    report({ type: "loaded", base: snapshot, messages });
    base = baseOf(snapshot);
  }
  report({ type: "output", owner: LOADING, messages });
  return engine;
}

async function run({ park, vm, base: newBase, envelopes }: ThreadJob): Promise<void> {
  const { pages } = base;
  if (newBase) base = baseOf(newBase);
  const parked = park && held ? takeSnapshot(held.memory, pages) : undefined;
  if (parked) report({ type: "parked", changes: parked });
  if (vm && "start" in vm) held = await start(vm.start);
  else {
    if (vm) held = await restore(base, vm.changes, newBase ? undefined : parked?.offsets);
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
