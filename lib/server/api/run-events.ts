// What the operations on a run's events have in common, for its owner and for a link's visitor.
import { z } from "zod";
import type { RunEvent } from "@/lib/domain/event";
import { type Streamed, serverSentEvents } from "./streams";

/** The number of an event, from JSON, an address or a header. -1 means "before the first event". */
export const Seq = z.coerce.number<number | string>().int().min(-1).max(999_999_999);

export const ByRun = z.object({ runId: z.string() });
export const ByEvent = ByRun.extend({ seq: Seq });

/** The last event that a client already has. A browser that reconnects sends the header by itself. */
export const ResumePoint = z.object({
  query: z.object({ after: Seq.optional() }).optional(),
  headers: z.object({ "last-event-id": Seq.optional() }).optional(),
});

/** Server-sent events. Each message is a list of a run's events, and its id is the last one's `seq`. */
export function runEventStream(
  { query, headers }: z.infer<typeof ResumePoint>,
  follow: (afterSeq: number, signal: AbortSignal) => Promise<AsyncIterable<RunEvent[]>>,
): Promise<Streamed> {
  return serverSentEvents(
    (signal) => follow(headers?.["last-event-id"] ?? query?.after ?? -1, signal),
    (events) => events.at(-1)?.seq,
  );
}
