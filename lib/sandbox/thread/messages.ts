import type { PreparedSource } from "../program/program";
import type { FromVm, ToVm } from "../protocol";

/** The pages of a VM's memory that differ from a base, or else from zeros. */
export type MemorySnapshot = { byteLength: number; offsets: number[]; pages: ArrayBufferLike };

/** A message for the VM as JSON. `owner` is the id of the request that it belongs to. */
export type Envelope = { owner: number; json: string };

export type VmStart = Pick<PreparedSource, "key" | "program" | "libraries"> & {
  /** Left out when the source is only described, which happens once. */
  seed?: number;
};

export type ThreadJob = {
  /** Whether to send back the changes of the thread's current VM before replacing it. */
  park: boolean;
  /** The VM to switch to. If undefined, the thread continues with its current VM. */
  vm?: { changes?: MemorySnapshot } | { start: VmStart };
  /** The memory of that VM when it had loaded, unless the thread's current VM has the same base. */
  base?: MemorySnapshot;
  envelopes: Envelope[];
};

export type ThreadReport =
  | { type: "parked"; changes: MemorySnapshot }
  /** Not sent for a source that is only described. */
  | { type: "loaded"; base: MemorySnapshot; messages: FromVm[] }
  /** The thread has finished its own set-up, and users' code starts. */
  | { type: "started" }
  | { type: "output"; owner: number; messages: FromVm[] }
  | { type: "done" }
  | { type: "crashed"; cause: "memory" | "fault"; detail: string };

/** The `owner` of everything that a module does while it loads. */
export const LOADING = 0;

/** What to move to the other thread with a message. Shared pages need no moving. */
export function transferable(snapshot?: MemorySnapshot): ArrayBuffer[] {
  return snapshot?.pages instanceof ArrayBuffer ? [snapshot.pages] : [];
}

export function seedEnvelope(seed = 0): Envelope {
  return { owner: LOADING, json: JSON.stringify({ type: "seed", seed } satisfies ToVm) };
}
