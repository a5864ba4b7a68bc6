import { z } from "zod";
import { Case } from "./case";
import { Arm, ExperimentSummary, Plan, Progress } from "./experiment";
import { FAILURE_LABELS, type FailureClass } from "./grade-labels";

const FailureKind = z.enum(Object.keys(FAILURE_LABELS) as FailureClass[]);

const Confusion = z.object({ expected: z.string(), called: z.string() });
export type Confusion = z.infer<typeof Confusion>;

const Grade = z.object({
  /** The calls were right as the model wrote them, before any repair or nudge. */
  firstTry: z.boolean(),
  /** In the end every expected call succeeded, and the answer was right. Never with `standIns`. */
  recovered: z.boolean(),
  /** How many calls a mock answered. Left out if none. */
  mocked: z.number().optional(),
  /** Ids of the tools for whose real handlers a mock stood in. Left out if none. */
  standIns: z.array(z.string()).optional(),
  /** Ids of the tools whose calls were kept from the user's agent. Left out if none. */
  withheld: z.array(z.string()).optional(),
  /** The model never got the results of its last calls, so only the calls were graded. */
  callsOnly: z.boolean().optional(),
  /** Nothing was wrong, but the case expects more after a call that was withheld. */
  cutShort: z.boolean().optional(),
  /** Why a rubric or a later turn of the case was not checked, as a sentence. Left out if all were. */
  unchecked: z.string().optional(),
  /** The model that judged an answer by its rubric, and its reason. */
  judged: z.object({ by: z.string(), reason: z.string() }).optional(),
  /** How many turns ran. Left out if only one did. The trial's run is the last of them. */
  turns: z.number().optional(),
  /** The first thing that went wrong. Left out if no failure is known, and in an outage. */
  failure: FailureKind.optional(),
  /** The provider failed or the agent did not start, so the trial says nothing of the model, and no rate counts it. */
  outage: z.boolean().optional(),
  /** A sentence on the failure or the outage, with names in `backticks`. */
  reason: z.string().optional(),
  confusions: z.array(Confusion),
  steps: z.number(),
  /** How many of the steps the cache answered. If any, no figure uses the trial's duration. */
  cached: z.number().optional(),
  durationMs: z.number(),
  inputTokens: z.number().optional(),
  outputTokens: z.number().optional(),
  costUsd: z.number().optional(),
  /** An estimate of the tokens that the shortlist saved on the first request. */
  tokensSaved: z.number().optional(),
});
export type Grade = z.infer<typeof Grade>;

/**
 * `unmeasured`: the calls were right, but a mock stood in for a handler, so they may not have worked.
 * Or the trial was cut short at a call that was kept from the user's agent, or a part of the case was not checked.
 */
const TrialOutcome = z.enum(["passed", "unmeasured", "failed", "outage"]);
export type TrialOutcome = z.infer<typeof TrialOutcome>;
const CaseOutcome = z.enum([...TrialOutcome.options, "not-run"]);
export type CaseOutcome = z.infer<typeof CaseOutcome>;
export type CaseChange = "fixed" | "regressed" | "stillFailing";

/** `arm` is a position in the plan's arms, and `repeat` counts from 0. */
export const Trial = z.object({
  arm: z.number(),
  caseId: z.string(),
  repeat: z.number(),
  runId: z.string(),
  grade: Grade,
});
export type Trial = z.infer<typeof Trial>;

/** A trial must match every field that is given. In a URL's query, `arm` arrives as text. */
export const TrialFilter = z
  .object({
    arm: z.coerce.number<number>().int(),
    caseId: z.string(),
    ...Confusion.shape,
    failure: z.enum([...FailureKind.options, "outage"]),
  })
  .partial();
export type TrialFilter = z.infer<typeof TrialFilter>;

/** From 0 to 1, with a 95% interval. */
const Rate = z.object({ rate: z.number(), low: z.number(), high: z.number() });
export type Rate = z.infer<typeof Rate>;

/**
 * Counts are of all the arm's trials. Rates and means are compared with those of other arms, so they are
 * of the cases and repeats that were graded in every arm.
 */
const ArmResults = z.object({
  /** Graded trials. Outages are not among them. */
  trials: z.number(),
  outages: z.number(),
  /** How many of the trials the rates and means are of. */
  rated: z.number(),
  cases: z.record(CaseOutcome, z.number()),
  /** How many calls a mock answered. */
  mocked: z.number(),
  /** How many model requests the cache answered. Left out if none. */
  cached: z.number().optional(),
  /** Ids of the tools for whose real handlers a mock stood in. */
  standIns: z.array(z.string()),
  /** Ids of the tools whose calls were kept from the user's agent. Left out if none. */
  withheld: z.array(z.string()).optional(),
  /** The model that judged answers by their rubrics. Left out if none was judged. */
  judgedBy: z.string().optional(),
  /** The reasons why rubrics or later turns were not checked. Left out if all were. */
  unchecked: z.array(z.string()).optional(),
  firstTry: Rate,
  /** How many cases the three figures below are of: those with no stand-in, in any arm. */
  measuredCases: z.number(),
  /** These two are left out if there is no such case. `recovered` also leaves out cases graded on calls only. */
  passed: Rate.optional(),
  recovered: Rate.optional(),
  /** pass^k, from k = 1 to the repeats: the chance that k tries of a case all pass. */
  passK: z.array(z.number()),
  failures: z.partialRecord(FailureKind, z.number()),
  /** The cells that are not empty, each with the number of trials that have it. */
  confusions: z.array(Confusion.extend({ count: z.number() })),
  /** Means of a trial. What the provider did not report is left out. */
  steps: z.number(),
  inputTokens: z.number().optional(),
  outputTokens: z.number().optional(),
  costUsd: z.number().optional(),
  tokensSaved: z.number().optional(),
  /** Of the trials with no cached answer. Left out if every trial had one. */
  latencyMs: z.object({ median: z.number(), p95: z.number() }).optional(),
  /** Estimated, of all the arm's tool definitions. */
  toolTokens: z.number(),
});
export type ArmResults = z.infer<typeof ArmResults>;

const Verdict = z.enum(["better", "worse", "inconclusive"]);
export type Verdict = z.infer<typeof Verdict>;

/** One side of a comparison, on the compared trials alone. */
const ComparedArm = z.object({
  /** The share of trials with no failure. */
  rate: z.number(),
  /** Counts of cases. */
  passed: z.number(),
  unmeasured: z.number(),
});
export type ComparedArm = z.infer<typeof ComparedArm>;

/** An arm against its baseline, paired by case and repeat. */
export const Comparison = z.object({
  arm: z.number(),
  baseline: z.number(),
  /** Inconclusive until every trial has run, unless the plan may stop early. */
  verdict: Verdict,
  /** The verdict for people, caveats included. Show it wherever the verdict appears. */
  words: z.string(),
  before: ComparedArm,
  after: ComparedArm,
  /** The change in `rate`, from -1 to 1. */
  gain: z.number(),
  pValue: z.number(),
  /** Cases that could be compared, and how many independent groups they form. */
  cases: z.number(),
  groups: z.number(),
  /** Case ids. */
  fixed: z.array(z.string()),
  regressed: z.array(z.string()),
  stillFailing: z.array(z.string()),
  /** Cases that passed in the baseline and are now answered by a stand-in mock, so that a regression would not show. */
  noLongerMeasured: z.array(z.string()),
  /** If inconclusive: about how many cases in all would confirm a gain of this size. */
  casesNeeded: z.number().optional(),
  /** Estimated, in each request. */
  addedTokens: z.number(),
});
export type Comparison = z.infer<typeof Comparison>;

const Spent = z.object({
  durationMs: z.number(),
  steps: z.number(),
  tokens: z.number().optional(),
  costUsd: z.number().optional(),
});
export type Spent = z.infer<typeof Spent>;

/** Counts of a case's trials in one arm. */
const CaseTally = z.object({
  outcome: CaseOutcome,
  trials: z.number(),
  firstTry: z.number(),
  recovered: z.number(),
  passed: z.number(),
  /** Only where several calls are expected: the mean of the trials that succeeded. */
  spent: Spent.optional(),
  failure: FailureKind.optional(),
  /** A model judged an answer of the case. */
  isJudged: z.boolean().optional(),
});
export type CaseTally = z.infer<typeof CaseTally>;

const CaseResults = Case.pick({ id: true, prompt: true, group: true, labelledBy: true }).extend({
  /** Tool ids. */
  expected: z.array(z.string()),
  arms: z.array(CaseTally),
});
export type CaseResults = z.infer<typeof CaseResults>;

const Results = z.object({
  arms: z.array(ArmResults),
  comparisons: z.array(Comparison),
  cases: z.array(CaseResults),
});
export type Results = z.infer<typeof Results>;

/** An experiment with its progress and its results so far. */
export const ExperimentView = ExperimentSummary.extend({
  plan: Plan.omit({ caseIds: true }).extend({
    arms: z.array(Arm.omit({ sources: true, system: true })),
  }),
  progress: Progress,
  results: Results,
});
export type ExperimentView = z.infer<typeof ExperimentView>;
