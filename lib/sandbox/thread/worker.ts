import { parentPort } from "node:worker_threads";
import { LRUCache } from "lru-cache";
import { messageOf } from "@/lib/utils/errors";
import type { Library } from "../program/program";
import type { FromGuest, ToGuest } from "../protocol";
import { restoreImage, takeImage } from "./image";
import { createMachine, type Machine, OutOfMemory } from "./machine";
import { type Image, type Job, LOADING, type Report, type Start } from "./messages";

const bases = new Map<string, Image>();
/** Snapshots of freshly loaded sources. They expire soon, since a module may have read the clock. */
const loaded = new LRUCache<string, { image: Image; messages: FromGuest[] }>({
  ttl: 5_000,
  maxSize: 64 * 1024 * 1024,
  sizeCalculation: ({ image }) => image.pages.byteLength,
});
let held: Machine | undefined;
/** The buffer of the last restored snapshot, reused for the next one. */
let spare: ArrayBuffer | undefined;

function report(message: Report): void {
  parentPort?.postMessage(message, message.type === "parked" ? [message.image.pages] : []);
}

async function restore(image: Image, used?: number[]): Promise<Machine> {
  const fits = held?.memory.buffer.byteLength === image.byteLength;
  const machine = held && fits ? held : await createMachine(image.byteLength);
  restoreImage(machine.memory, image, machine === held ? used : undefined);
  return machine;
}

async function withLibraries(libraries: Library[]): Promise<Machine> {
  const base = bases.get(libraries.join());
  if (base) return restore(base);
  const machine = await createMachine();
  for (const bundle of ["guest", ...libraries]) machine.install(bundle);
  bases.set(libraries.join(), takeImage(machine.memory));
  return machine;
}

async function start({ key, program, libraries, seed }: Start): Promise<Machine> {
  const ready = loaded.get(key);
  const machine = await (ready ? restore(ready.image) : withLibraries(libraries));
  report({ type: "started" });
  machine.enter("receive", JSON.stringify({ type: "seed", seed: seed ?? 0 } satisfies ToGuest));
  const messages = ready?.messages ?? machine.enter("load", program);
  if (
    !ready &&
    seed !== undefined &&
    messages.some((message) => message.type === "loaded" && message.reusable)
  ) {
    loaded.set(key, { image: takeImage(machine.memory), messages });
  }
  report({ type: "output", owner: LOADING, messages });
  return machine;
}

async function run({ park, guest, envelopes }: Job): Promise<void> {
  const parked = park && held ? takeImage(held.memory, spare) : undefined;
  if (parked) report({ type: "parked", image: parked });
  if (guest) spare = "image" in guest ? guest.image.pages : undefined;
  if (guest && "start" in guest) held = await start(guest.start);
  else {
    if (guest) held = await restore(guest.image, parked?.offsets);
    report({ type: "started" });
  }
  for (const { owner, json } of envelopes) {
    report({ type: "output", owner, messages: held?.enter("receive", json) ?? [] });
  }
}

parentPort?.on("message", (job: Job) =>
  run(job).then(
    () => report({ type: "done" }),
    (error) => {
      held = undefined;
      const cause = error instanceof OutOfMemory ? "memory" : "fault";
      report({ type: "crashed", cause, detail: messageOf(error) });
    },
  ),
);
