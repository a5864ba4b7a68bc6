// Each request repeats the whole conversation so far. Here a message stands once, and requests
// refer to it, so that time, memory and file size grow only with what is new.
import { z } from "zod";
import { Json } from "./json";
import { Run, RunSetup } from "./run";

export const RUN_FILE_FORMAT = 2;

const Index = z.int().nonnegative();

/** The items of the earlier list `after`, followed by these parts. */
const PartList = z.object({ after: Index.optional(), items: z.array(Index) });
type PartList = z.infer<typeof PartList>;

/** Each field of a request: the index of a part or of a list. */
export type PackedRequest = Record<string, number | { list: number }>;

/** What the requests of a conversation are made of. */
export type RequestParts = { parts: Json[]; lists: PartList[] };

/** Its `step-request` events have no body. `requests` has those, by `seq`. */
export type PackedRun = Run & { requests?: Record<string, PackedRequest> };

/** A conversation, with its earliest turn first. */
export type PackedConversation = RequestParts & { runs: PackedRun[] };

/** Version 1 has no `lists`, and gives the index of every item in every request. */
const RequestField = z.union([Index, z.object({ list: Index }), z.array(Index)]);

export const RunFile = z.object({
  setups: z.array(RunSetup),
  parts: z.array(Json),
  lists: z.array(PartList).default([]),
  runs: z
    .array(
      Run.extend({
        setup: Index,
        requests: z.record(z.string(), z.record(z.string(), RequestField)),
      }),
    )
    .min(1),
});
export type RunFile = z.infer<typeof RunFile>;
