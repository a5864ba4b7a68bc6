// What `whetstone eval` found, in the words that its Markdown and its HTML file both show.
import type { CaseOutcome, TrialOutcome } from "./experiment-results";

/** A difference from the baseline. `diff` has lines that start with "-", "+" or a space. */
export type ToolChange = { subject: string; what: string; diff?: string };

export type ReportedTrial = { runId: string; side: "before" | "after"; outcome: TrialOutcome };

export type ReportedCase = {
  prompt: string;
  /** The questions of its later turns. */
  followUps?: string[];
  expected: string[];
  /** `chance`: it regressed or failed at first, and was cleared when it was asked again. */
  status: CaseOutcome | "regressed" | "fixed" | "chance";
  reason?: string;
  /** In the order in which they ran, so those of asking again come last. */
  trials: ReportedTrial[];
};

/** One model with one system prompt. */
export type ReportedCombination = {
  label: string;
  passed: number;
  passedBefore?: number;
  /** Why it fails the build. */
  errors: string[];
  notes: string[];
  cases: ReportedCase[];
};

export type GateReport = {
  hasPassed: boolean;
  /** One line. It says if no LLM was asked. */
  verdict: string;
  /** Left out if there is no baseline. */
  baseline?: { name: string; changes: ToolChange[] };
  combinations: ReportedCombination[];
  cost: string;
};
