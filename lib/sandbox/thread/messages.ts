import type { PreparedSource } from "../program/program";
import type { FromGuest } from "../protocol";

/** A whole guest at rest: the pages of its memory that are not all zeros. */
export type Image = { byteLength: number; offsets: number[]; pages: ArrayBuffer };

/** A message for the guest as JSON, and the request on whose behalf it runs. */
export type Envelope = { owner: number; json: string };

export type Start = Pick<PreparedSource, "key" | "program" | "libraries"> & {
  /** Left out when the source is only described, which happens once. */
  seed?: number;
};

export type Job = {
  /** Hand back the guest that the thread holds before it is overwritten. */
  park: boolean;
  /** Left out, the guest that the thread holds goes on. */
  guest?: { image: Image } | { start: Start };
  envelopes: Envelope[];
};

export type Report =
  | { type: "parked"; image: Image }
  /** The thread's own set-up is over, and users' code starts. */
  | { type: "started" }
  | { type: "output"; owner: number; messages: FromGuest[] }
  | { type: "done" }
  | { type: "crashed"; cause: "memory" | "fault"; detail: string };

/** The owner of whatever a module does as it loads. */
export const LOADING = 0;
