import { z } from "zod";
import type { Case } from "./case";
import { Variant } from "./edit";
import { Fault } from "./fault";
import { Guards } from "./guards";
import { LIMITS } from "./limits";
import { ModelSettings } from "./model";
import type { Project } from "./project";
import { Source } from "./source";

export const EXPERIMENT_FORMAT = 1;

/** One way of running the cases. */
export const Arm = z.object({
  label: z.string(),
  /** With no edits, the sources as written. */
  variant: Variant,
  model: ModelSettings,
  guards: Guards,
  faults: z.array(Fault),
  /** Offer only this many tools: those that the case names, and others drawn by the seed. */
  toolCount: z.int().positive().optional(),
  /** Left out, these two are the project's. */
  sources: z.array(Source).optional(),
  system: z.string().optional(),
});
export type Arm = z.infer<typeof Arm>;

/** A model call is made only if both limits have room for it. 0 is a limit too. */
export const Budget = z.object({
  usd: z.number().nonnegative().optional(),
  modelCalls: z.int().nonnegative().optional(),
});
export type Budget = z.infer<typeof Budget>;

/** What counts against a budget. Running calls count at their expected cost. */
export const Spending = z.object({
  modelCalls: z.int().nonnegative(),
  costUsd: z.number().nonnegative(),
});
export type Spending = z.infer<typeof Spending>;

/** Cases x arms x repeats. Each of those is a trial, and each trial is a stored run. */
export const Plan = z.object({
  name: z.string(),
  /** What made it, which decides how it is shown. Lists leave out `rerun`, `optimizer`, `asked-again` and `question`, whose run is an ordinary one. */
  kind: z
    .enum([
      "experiment",
      "rerun",
      "optimizer",
      "guards",
      "toolset-size",
      "models",
      "asked-again",
      "question",
    ])
    .default("experiment"),
  /** Left out, all of the project's. */
  caseIds: z.array(z.string()).optional(),
  /** Each is compared with the first that differs from it only in its tools, or else with the first. */
  arms: z.array(Arm).min(1).max(LIMITS.arms),
  /** Run the agent that the command line named, in place of our loop. It brings its own model. */
  agent: z.boolean().optional(),
  repeats: z.int().positive().default(1),
  /** Grade the model's first reply, and run no tool. */
  firstStep: z.boolean().default(false),
  /** Offer the tools as they are listed. Otherwise half the cases get a drawn order, and half its reverse. */
  keepOrder: z.boolean().optional(),
  /** With `false`, every request goes to the model, and its answer replaces the cached one. */
  cache: z.boolean().optional(),
  /** Stop once every comparison has a verdict. The cases that are left do not run. */
  stopEarly: z.boolean().optional(),
  concurrency: z.int().positive().max(LIMITS.runsAtOnce).default(8),
  budget: Budget.default({}),
  /**
   * Otherwise a mock answers for each tool that could change something outside the sandbox, and the
   * user's agent gets only the calls of tools that are marked as reads.
   */
  allowWrites: z.boolean().default(false),
  /** Decides tool order, mocks and faults, by case and repeat, the same in every arm. */
  seed: z.int().default(1),
});
export type Plan = z.infer<typeof Plan>;
export type PlanInput = z.input<typeof Plan>;

/** A snapshot of everything that an experiment runs, so that later changes to the project do not affect it. */
export type ExperimentDesign = Pick<
  Project,
  "sources" | "toolSettings" | "hosts" | "system" | "judge"
> & {
  version: typeof EXPERIMENT_FORMAT;
  plan: Plan;
  cases: Case[];
  /** With `plan.agent`: identifies the command that it began with. No other may resume it. */
  agentHash?: string;
};

/** What a rerun on the workbench is compared with. */
export const RerunBaseline = z.enum(["source", "previous"]);
export type RerunBaseline = z.infer<typeof RerunBaseline>;

export const Estimate = z.object({
  trials: z.number(),
  /** If every case goes as expected, and at the arms' step limits. */
  modelCalls: z.object({ likely: z.number(), most: z.number() }),
  inputTokens: z.number(),
  /** For the arms whose price is known. Left out if none is. */
  costUsd: z.number().optional(),
  /** Labels of the arms whose model has no known price. */
  unpriced: z.array(z.string()),
  /** Names of the tools for which a mock will answer, since they write or wait for a person. */
  mocked: z.array(z.string()),
  /** With the user's agent: names of the tools whose calls will be kept from it. */
  withheld: z.array(z.string()).optional(),
});
export type Estimate = z.infer<typeof Estimate>;

/** `budget` and `failed` say why it stopped. Resuming runs what is left, and the outages again. */
export const ExperimentStatus = z.enum(["running", "completed", "stopped", "budget", "failed"]);
export type ExperimentStatus = z.infer<typeof ExperimentStatus>;

export const Progress = z.object({
  trials: z.number(),
  done: z.number(),
  /** How many of the finished trials were outages. Resuming tries them again. */
  outages: z.number(),
  modelCalls: z.number(),
  costUsd: z.number().optional(),
  /** While a provider's rate limit holds the trials back: until when, in milliseconds since 1970. */
  waitingUntil: z.number().optional(),
});
export type Progress = z.infer<typeof Progress>;

export const ExperimentSummary = z.object({
  id: z.string(),
  projectId: z.string(),
  name: z.string(),
  kind: Plan.shape.kind.unwrap(),
  createdAt: z.number(),
  status: ExperimentStatus,
  reason: z.string().optional(),
});
export type ExperimentSummary = z.infer<typeof ExperimentSummary>;
