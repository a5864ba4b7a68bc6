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
  keepOrder: true,
  cache: true,
  allowWrites: true,
}).extend({
  /** Writes the descriptions. The built-in one words them from the failing questions. */
  rewriter: ModelSettings,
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
  /** Names of the tools whose descriptions are new in it. */
  rewritten: z.array(z.string()),
  learning: Score,
  choosing: Score,
});

const [DescribeEdit] = Edit.options;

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
  /** The first is the descriptions as they were. */
  rounds: z.array(Round),
  /** The position of the round whose descriptions are proposed. */
  chosen: z.number(),
  /** New descriptions, to apply on top of the variant. */
  edits: z.array(DescribeEdit),
  /** On the held-out cases. Show `reuse` wherever it appears. */
  comparison: StoredComparison.optional(),
  /** Set if the held-out cases were used before, and says how. */
  reuse: z.string().optional(),
  /** The experiment under way, and in the end the verdict's. */
  experimentId: z.string().optional(),
  /** Those that it ran before that one. */
  earlierExperimentIds: z.array(z.string()).optional(),
  /** Rewrites that were skipped or undone, with names in `backticks`. */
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
