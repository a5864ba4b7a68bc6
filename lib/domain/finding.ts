import { z } from "zod";
import { Edit } from "./edit";
import { Place } from "./source";

export const Severity = z.enum(["error", "warning", "note"]);
export type Severity = z.infer<typeof Severity>;

export const Finding = z.object({
  rule: z.string(),
  severity: Severity,
  /** Ids of the tools concerned; none for the set as a whole. */
  tools: z.array(z.string()),
  message: z.string(),
  /** The rule's explanation, which is the same for each of its findings. */
  why: z.string(),
  howToFix: z.string(),
  /** The location of each tool, or of the faulty code. */
  places: z.array(Place),
  /** Only where the fix is mechanical. */
  fix: z.object({ label: z.string(), edits: z.array(Edit) }).optional(),
  /** A guard that would help. */
  guard: z.literal("shortlist").optional(),
});
export type Finding = z.infer<typeof Finding>;
