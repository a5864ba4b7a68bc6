import type { Change, Optimization } from "@/lib/domain/optimization";
import type { Editable } from "@/lib/schema/apply-variant";
import type { Measure, Outcomes } from "./outcomes";
import type { Evidence, Rule } from "./rules/rule";
import type { CaseSplit } from "./split-cases";

/** The held-out cases are not among these, so nothing here can learn from them. */
export type Search = Pick<CaseSplit, "learning" | "choosing"> & {
  /** The agent before any change. */
  start: Editable;
  rules: Rule[];
  rounds: number;
  seed: number;
  rewrite?: Evidence["rewrite"];
  measure: Measure;
  /** Changed in place, so that the caller can show progress. */
  state: Pick<
    Optimization,
    "message" | "rounds" | "chosen" | "edits" | "changes" | "attempts" | "settings" | "notes"
  >;
};

/** A list of changes, and how all the cases went with it. */
export type Best = { changes: Change[]; outcomes: Outcomes };
