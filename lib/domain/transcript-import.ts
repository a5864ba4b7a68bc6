import { z } from "zod";

/** The result of importing transcripts. */
export const ImportReport = z.object({
  /** The project that has them, and the conversation to open. Left out if nothing could be read. */
  opens: z.object({ projectId: z.string(), runId: z.string() }).optional(),
  transcripts: z.number(),
  calls: z.number(),
  failedCalls: z.number(),
  /** How many could not be read. `problems` describes the first of those. */
  unread: z.number(),
  problems: z.array(z.string()),
  /** What was inferred or left out. */
  notes: z.array(z.string()),
});
export type ImportReport = z.infer<typeof ImportReport>;
