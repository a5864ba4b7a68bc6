import type { Edit } from "./edit";
import type { Place } from "./source";

export type Severity = "error" | "warning" | "note";

export type Finding = {
  rule: string;
  severity: Severity;
  /** Ids of the tools concerned; none for the set as a whole. */
  tools: string[];
  message: string;
  /** The rule's own words, the same for each of its findings. */
  why: string;
  howToFix: string;
  /** Where each tool, or the code at fault, stands. */
  places: Place[];
  /** Only where the fix is mechanical. */
  fix?: { label: string; edits: Edit[] };
  /** A guard that would help. */
  guard?: "shortlist";
};
