import { z } from "zod";
import { Edit } from "./edit";
import { Place } from "./source";

export const Severity = z.enum(["error", "warning", "note"]);
export type Severity = z.infer<typeof Severity>;

/** What goes wrong in a run, if a finding matters. It ranks findings, and says which cases can test one. */
export const Harm = z.enum([
  // The model believes a statement that is false.
  "misled",
  // It calls one of the finding's tools for another of them.
  "mix-up",
  // It calls the tool for questions that are not the tool's.
  "overused",
  // It does not call the tool for questions that are.
  "overlooked",
  "bad-arguments",
  // Tokens or steps are spent, or the text is only untidy.
  "waste",
]);
export type Harm = z.infer<typeof Harm>;

export const FindingFix = z.object({ label: z.string(), edits: z.array(Edit) });
export type FindingFix = z.infer<typeof FindingFix>;

export const Finding = z.object({
  rule: z.string(),
  severity: Severity,
  /** Left out where a request or a handler fails, whatever the model does. */
  harm: Harm.optional(),
  /** Ids of the tools concerned; none for the set as a whole. */
  tools: z.array(z.string()),
  /** What in those tools it is about, such as the paths of parameters. */
  subjects: z.array(z.string()).optional(),
  message: z.string(),
  /** The rule's explanation, which is the same for each of its findings. */
  why: z.string(),
  howToFix: z.string(),
  /** The location of each tool, or of the faulty code. */
  places: z.array(Place),
  /** Only where the fix is mechanical. */
  fix: FindingFix.optional(),
  /** To apply instead of `fix`. */
  otherFixes: z.array(FindingFix).optional(),
  /** A guard that would help. */
  guard: z.literal("shortlist").optional(),
});
export type Finding = z.infer<typeof Finding>;
