import type { CheckedFinding } from "@/lib/lint/check-findings";

/** A finding as the command gives it: with tools by name, and paths from the current folder. */
export type Reported = CheckedFinding & { group?: string; accepted?: true };
