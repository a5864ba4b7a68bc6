import { z } from "zod";

export const DiagnosisCount = z.object({
  title: z.string(),
  count: z.number(),
  /** The first few. */
  examples: z.array(z.object({ runId: z.string(), place: z.string(), message: z.string() })),
});
export type DiagnosisCount = z.infer<typeof DiagnosisCount>;

/** The result of importing transcripts. */
export const ImportReport = z.object({
  /** The project that was made, and the conversation to open. Left out if nothing could be read. */
  opens: z.object({ projectId: z.string(), runId: z.string() }).optional(),
  transcripts: z.number(),
  calls: z.number(),
  failedCalls: z.number(),
  /** The most frequent first. */
  diagnoses: z.array(DiagnosisCount),
  /** How many could not be read. `problems` describes the first of those. */
  unread: z.number(),
  problems: z.array(z.string()),
  /** What was inferred or left out. */
  notes: z.array(z.string()),
});
export type ImportReport = z.infer<typeof ImportReport>;
