import type { Case } from "./case";
import type { Arm, ExperimentSummary, Plan, Progress } from "./experiment";

export const FAILURE_LABELS = {
  "wrong-tool": "Wrong tool",
  "malformed-arguments": "Malformed arguments",
  "wrong-values": "Wrong values",
  "no-recovery": "Failed with no recovery",
  "no-call": "No call made",
  "needless-call": "Needless call",
  "wrong-order": "Wrong order",
  "wrong-answer": "Wrong answer",
  "shortlist-miss": "Shortlist miss",
} as const;
export type FailureClass = keyof typeof FAILURE_LABELS;

/** In the confusion matrix these stand beside tool ids. No provider takes such a name. */
export const NONE = "(none)";
export const INVENTED = "(invented)";

export type Confusion = { expected: string; called: string };

export type Grade = {
  /** The calls were right as the model wrote them, before any repair or nudge. */
  firstTry: boolean;
  /** In the end every expected call succeeded, and the answer was right. */
  recovered: boolean;
  /** The first thing that went wrong. Left out if both of the above hold, and in an outage. */
  failure?: FailureClass;
  /** The provider failed, so the trial says nothing of the model, and no rate counts it. */
  outage?: boolean;
  /** A sentence on the failure or the outage, with names in `backticks`. */
  reason?: string;
  confusions: Confusion[];
  steps: number;
  durationMs: number;
  inputTokens?: number;
  outputTokens?: number;
  costUsd?: number;
  /** By the shortlist, on the first request. An estimate. */
  tokensSaved?: number;
};

/** `arm` is a position in the plan's arms, and `repeat` counts from 0. */
export type Trial = { arm: number; caseId: string; repeat: number; runId: string; grade: Grade };

/** Whatever is given must match. */
export type TrialFilter = Partial<
  Pick<Trial, "arm" | "caseId"> & Confusion & { failure: FailureClass | "outage" }
>;

/** From 0 to 1, with a 95% interval. */
export type Rate = { rate: number; low: number; high: number };

export type ArmResults = {
  /** Graded trials. Outages are not among them. */
  trials: number;
  outages: number;
  firstTry: Rate;
  recovered: Rate;
  /** pass^k after recovery, from k = 1 to the repeats: the chance that k tries of a case all pass. */
  passK: number[];
  failures: Partial<Record<FailureClass, number>>;
  /** The cells that are not empty. */
  confusions: (Confusion & { count: number })[];
  /** Means of a trial. What the provider did not report is left out. */
  steps: number;
  inputTokens?: number;
  outputTokens?: number;
  costUsd?: number;
  tokensSaved?: number;
  latencyMs: { median: number; p95: number };
  /** Estimated, of all the arm's tool definitions. */
  toolTokens: number;
};

export type Verdict = "better" | "worse" | "inconclusive";

/** An arm against its baseline, paired by case, on first tries. */
export type Comparison = {
  arm: number;
  baseline: number;
  /** Inconclusive until every trial has run, since a test that is peeked at misleads. */
  verdict: Verdict;
  /** The verdict for people, caveats included. Show it wherever the verdict appears. */
  words: string;
  /** The change in pass rate, from -1 to 1. */
  gain: number;
  pValue: number;
  /** Cases graded in both arms, and how many independent groups they form. */
  cases: number;
  groups: number;
  /** Case ids. */
  fixed: string[];
  regressed: string[];
  stillFailing: string[];
  /** If inconclusive: about how many cases in all would settle a gain of this size. */
  casesNeeded?: number;
  /** Estimated, in each request. */
  addedTokens: number;
};

export type Spent = { durationMs: number; steps: number; tokens?: number; costUsd?: number };

/** Counts of a case's trials in one arm. `passed` are those with no failure at all. */
export type Tally = {
  trials: number;
  firstTry: number;
  recovered: number;
  passed: number;
  /** Only where several calls are expected: the mean of the trials that succeeded. */
  spent?: Spent;
  failure?: FailureClass;
};

export type CaseResults = Pick<Case, "id" | "prompt" | "group" | "labelledBy"> & {
  /** Tool ids. */
  expected: string[];
  arms: Tally[];
};

export type Results = { arms: ArmResults[]; comparisons: Comparison[]; cases: CaseResults[] };

/** An experiment as it stands, for its page. */
export type ExperimentView = ExperimentSummary & {
  plan: Omit<Plan, "arms" | "caseIds"> & { arms: Omit<Arm, "sources">[] };
  progress: Progress;
  results: Results;
};
