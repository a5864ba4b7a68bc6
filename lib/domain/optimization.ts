import { z } from "zod";
import type { Edit, Variant } from "./edit";
import { Budget, type ExperimentStatus, Plan, type Progress } from "./experiment";
import type { Comparison } from "./experiment-results";
import { LIMITS } from "./limits";
import { ModelSettings } from "./model";

export const OPTIMIZATION_FORMAT = 1;

/** The project's active variant, model and guards are what is tested. */
export const OptimizeRequest = Plan.pick({
  concurrency: true,
  seed: true,
  keepOrder: true,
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
export type OptimizeInput = z.input<typeof OptimizeRequest>;

export type Part = "learning" | "choosing" | "heldOut";

/** First tries. A case that met an outage is not counted. */
export type Score = { passed: number; cases: number };

type Round = {
  /** Names of the tools whose descriptions are new in it. */
  rewritten: string[];
  learning: Score;
  choosing: Score;
};

export type Optimization = {
  version: typeof OPTIMIZATION_FORMAT;
  status: ExperimentStatus;
  /** What it is doing, or why it ended without a verdict. */
  message: string;
  model: ModelSettings;
  rewriter: ModelSettings;
  /** What it started from. */
  variant: Variant;
  parts: Record<Part, number>;
  /** The first is the descriptions as they were. */
  rounds: Round[];
  /** The position of the round whose descriptions are proposed. */
  chosen: number;
  /** New descriptions, to lie over the variant. */
  edits: Extract<Edit, { kind: "describe" }>[];
  /** On the held-out cases. Show `reuse` wherever it appears. */
  comparison?: Comparison;
  /** Why the held-out cases are not fresh, if they are not. */
  reuse?: string;
  /** The experiment under way, and in the end the verdict's. */
  experimentId?: string;
  /** Those that it ran before that one. */
  earlierExperimentIds?: string[];
  /** What was passed over or undone, with names in `backticks`. */
  notes: string[];
  /** The experiment whose spending is not yet in the two totals below. A view adds it. */
  uncountedExperimentId?: string;
  modelCalls: number;
  costUsd: number;
};

/** Fingerprints of the cases that an optimization learned from or chose by, and of those that gave its verdict. */
export type Exposure = { searched: string[]; judged: string[] };

export type OptimizationView = Optimization & {
  id: string;
  createdAt: number;
  projectId: string;
  /** Of the experiment under way. */
  progress?: Progress;
};
