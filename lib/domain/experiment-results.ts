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
  /** In the end every expected call succeeded, and the answer was right. Never with `standIns`. */
  recovered: boolean;
  /** How many calls a mock answered. Left out if none. */
  mocked?: number;
  /** Ids of the tools for whose real handlers a mock stood in. Left out if none. */
  standIns?: string[];
  /** The first thing that went wrong. Left out if nothing is known to have, and in an outage. */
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

/** `unmeasured`: the calls were right, but a mock stood in for a handler, so they may not have worked. */
export type TrialOutcome = "passed" | "unmeasured" | "failed" | "outage";
export type CaseOutcome = TrialOutcome | "not-run";
export type Change = "fixed" | "regressed" | "stillFailing";

/** `arm` is a position in the plan's arms, and `repeat` counts from 0. */
export type Trial = { arm: number; caseId: string; repeat: number; runId: string; grade: Grade };

/** Whatever is given must match. */
export type TrialFilter = Partial<
  Pick<Trial, "arm" | "caseId"> & Confusion & { failure: FailureClass | "outage" }
>;

/** From 0 to 1, with a 95% interval. */
export type Rate = { rate: number; low: number; high: number };

/**
 * Counts are of all the arm's trials. Rates and means stand beside those of other arms, so they are
 * of the cases and repeats that were graded in every arm.
 */
export type ArmResults = {
  /** Graded trials. Outages are not among them. */
  trials: number;
  outages: number;
  /** How many of the trials the rates and means are of. */
  rated: number;
  cases: Record<CaseOutcome, number>;
  /** How many calls a mock answered. */
  mocked: number;
  /** Ids of the tools for whose real handlers a mock stood in. */
  standIns: string[];
  firstTry: Rate;
  /** How many cases the three figures below are of: those with no stand-in, in any arm. */
  measuredCases: number;
  /** These two are left out if there is no such case. */
  passed?: Rate;
  recovered?: Rate;
  /** pass^k, from k = 1 to the repeats: the chance that k tries of a case all pass. */
  passK: number[];
  failures: Partial<Record<FailureClass, number>>;
  /** The cells that are not empty, each with the number of trials that have it. */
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

/** One side of a comparison, on the compared trials alone. */
export type ComparedArm = {
  /** The share of trials with no failure. */
  rate: number;
  /** Counts of cases. */
  passed: number;
  unmeasured: number;
};

/** An arm against its baseline, paired by case and repeat. */
export type Comparison = {
  arm: number;
  baseline: number;
  /** Inconclusive until every trial has run, since a test that is peeked at misleads. */
  verdict: Verdict;
  /** The verdict for people, caveats included. Show it wherever the verdict appears. */
  words: string;
  before: ComparedArm;
  after: ComparedArm;
  /** The change in `rate`, from -1 to 1. */
  gain: number;
  pValue: number;
  /** Cases that could be compared, and how many independent groups they form. */
  cases: number;
  groups: number;
  /** Case ids. */
  fixed: string[];
  regressed: string[];
  stillFailing: string[];
  /** Cases that passed in the baseline and now meet a stand-in, so that a regression would not show. */
  noLongerMeasured: string[];
  /** If inconclusive: about how many cases in all would settle a gain of this size. */
  casesNeeded?: number;
  /** Estimated, in each request. */
  addedTokens: number;
};

export type Spent = { durationMs: number; steps: number; tokens?: number; costUsd?: number };

/** Counts of a case's trials in one arm. */
export type Tally = {
  outcome: CaseOutcome;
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
