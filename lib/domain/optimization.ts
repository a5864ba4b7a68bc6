import { z } from "zod";
import { Edit, Variant } from "./edit";
import { Budget, ExperimentStatus, Plan, Progress } from "./experiment";
import { Comparison } from "./experiment-results";
import { LIMITS } from "./limits";
import { ModelSettings } from "./model";

export const OPTIMIZATION_FORMAT = 1;

/** The project's active variant, model and guards are what is tested. */
export const OptimizeRequest = Plan.pick({
  agent: true,
  concurrency: true,
  seed: true,
  cache: true,
  allowWrites: true,
}).extend({
  /** Writes descriptions, as further candidates. With the built-in one, only the rules propose. */
  rewriter: ModelSettings,
  /** Try only changes to texts, which cannot affect the user's code. */
  textOnly: z.boolean().optional(),
  rounds: z.int().positive().max(LIMITS.rounds).default(3),
  /** Of the held-out cases. */
  repeats: Plan.shape.repeats,
  /** Left out, only the first reply is graded, unless a case takes several steps. */
  firstStep: z.boolean().optional(),
  /** For the trials and the rewriter together. */
  budget: Budget.default({}),
});
export type OptimizeRequest = z.infer<typeof OptimizeRequest>;

export type SplitPart = "learning" | "choosing" | "heldOut";

/** Counts first tries. A case with a provider outage is not counted. */
const Score = z.object({ passed: z.number(), cases: z.number() });
export type Score = z.infer<typeof Score>;

const Round = z.object({
  /** What it kept. Version 0.1.0 stored the names of the tools whose descriptions were new. */
  rewritten: z.array(z.string()),
  learning: Score,
  choosing: Score,
});

/** One item of the result, which a person can take or leave. */
const Change = z.object({
  /** The id of the rule that proposed it. */
  rule: z.string(),
  title: z.string(),
  /** The failures that it answers. Names are in `backticks`, as in the title. */
  cause: z.string(),
  /** Their `was` is the text before the optimization, so that each change applies without the others. */
  edits: z.array(Edit),
  /** The questions whose result changed when it was tried by itself. None is held out. */
  fixed: z.array(z.string()),
  broke: z.array(z.string()),
  /** How many others got the right tool with it, and still failed. */
  closer: z.number(),
  /** Set if it would refuse a call that is valid today, or alter what a handler gets. */
  risk: z.string().optional(),
  /** Estimated, in each request. */
  addedTokens: z.number(),
});
export type Change = z.infer<typeof Change>;

/** A candidate that was tried, on as many cases as it took to judge it. */
const Attempt = z.object({
  title: z.string(),
  cases: z.number(),
  fixed: z.number(),
  broke: z.number(),
  isKept: z.boolean(),
});
export type Attempt = z.infer<typeof Attempt>;

/** Version 0.1.0 stored its comparisons without these fields. */
const StoredComparison = Comparison.partial({ before: true, after: true, noLongerMeasured: true });

const Optimization = z.object({
  version: z.literal(OPTIMIZATION_FORMAT),
  status: ExperimentStatus,
  /** What it is doing, or why it ended without a verdict. */
  message: z.string(),
  model: ModelSettings,
  /** Whether the trials ran the user's own agent. */
  agent: z.boolean().optional(),
  rewriter: ModelSettings,
  /** What it started from. */
  variant: Variant,
  parts: z.object({ learning: z.number(), choosing: z.number(), heldOut: z.number() }),
  /** The first is the tools as they were. */
  rounds: z.array(Round),
  /** The position of the round whose edits are proposed. */
  chosen: z.number(),
  /** All of `changes`, to apply on top of the variant. */
  edits: z.array(Edit),
  /** Version 0.1.0 stored only `edits`. */
  changes: z.array(Change).optional(),
  attempts: z.array(Attempt).optional(),
  /** What needs a line of the user's code. Its comparison is of these and `edits` together. */
  settings: z
    .object({
      changes: z.array(Change),
      comparison: Comparison.optional(),
      experimentId: z.string().optional(),
    })
    .optional(),
  /** What it takes to resume. Each key is a hash of what was asked. */
  journal: z
    .object({
      request: OptimizeRequest,
      /** Of the tools, cases and settings that it began with. */
      fingerprint: z.string(),
      experimentIds: z.record(z.string(), z.string()),
      rewrites: z.record(z.string(), z.string()),
    })
    .optional(),
  /** On the held-out cases. Show `reuse` wherever it appears. */
  comparison: StoredComparison.optional(),
  /** Set if the held-out cases were used before, and says how. */
  reuse: z.string().optional(),
  /** That of `comparison`. Version 0.1.0 had it as `experimentId`. */
  verdictExperimentId: z.string().optional(),
  /** The latest experiment. */
  experimentId: z.string().optional(),
  /** Those that it ran before that one. */
  earlierExperimentIds: z.array(z.string()).optional(),
  /** What was skipped or undone, with names in `backticks`. */
  notes: z.array(z.string()),
  /** The experiment whose spending is not yet in the two totals below. A view adds it. */
  uncountedExperimentId: z.string().optional(),
  modelCalls: z.number(),
  costUsd: z.number(),
});
export type Optimization = z.infer<typeof Optimization>;

/** Fingerprints of the cases that an optimization learned from or chose by, and of those that gave its verdict. */
export type CaseUsage = { searched: string[]; judged: string[] };

export const OptimizationView = Optimization.extend({
  id: z.string(),
  createdAt: z.number(),
  projectId: z.string(),
  /** Of the experiment that is running now. */
  progress: Progress.optional(),
});
export type OptimizationView = z.infer<typeof OptimizationView>;
