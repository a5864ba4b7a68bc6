import type { PreparedSource } from "../program/program";
import type { FromVm } from "../protocol";

/** The whole state of a paused VM: the pages of its memory that are not all zeros. */
export type MemorySnapshot = { byteLength: number; offsets: number[]; pages: ArrayBuffer };

/** A message for the VM as JSON. `owner` is the id of the request that it belongs to. */
export type Envelope = { owner: number; json: string };

export type VmStart = Pick<PreparedSource, "key" | "program" | "libraries"> & {
  /** Left out when the source is only described, which happens once. */
  seed?: number;
};

export type ThreadJob = {
  /** Whether to send back a snapshot of the thread's current VM before replacing it. */
  park: boolean;
  /** The VM to switch to. If undefined, the thread continues with its current VM. */
  vm?: { snapshot: MemorySnapshot } | { start: VmStart };
  envelopes: Envelope[];
};

export type ThreadReport =
  | { type: "parked"; snapshot: MemorySnapshot }
  /** The thread has finished its own set-up, and users' code starts. */
  | { type: "started" }
  | { type: "output"; owner: number; messages: FromVm[] }
  | { type: "done" }
  | { type: "crashed"; cause: "memory" | "fault"; detail: string };

/** The `owner` of everything that a module does while it loads. */
export const LOADING = 0;
