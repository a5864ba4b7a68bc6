import { z } from "zod";
import { Edit, type Variant } from "./edit";
import { EndStatus, type ResultEdit, RunEvent } from "./event";
import { Fault } from "./fault";
import { Guards } from "./guards";
import { ModelSettings } from "./model";
import { Source } from "./source";
import { ToolSpec } from "./tool";

export const RUN_FORMAT = 1;

/** All that a run ran, so that it never changes when its project does. Equal setups are stored once. */
export const RunSetup = z.object({
  sources: z.array(Source),
  variant: z.string(),
  edits: z.array(Edit),
  /** After the edits, each with the project's settings laid over its own. */
  tools: z.array(ToolSpec),
  /** The origins that its tools could reach. */
  hosts: z.array(z.string()).optional(),
  system: z.string(),
  model: ModelSettings,
  guards: Guards,
  faults: z.array(Fault),
});
export type RunSetup = z.infer<typeof RunSetup>;

/** What differs between runs of one setup. */
export const RunOptions = z.object({
  seed: z.int(),
  /** Ids of the tools to offer, in order. Left out, all of them. */
  offer: z.array(z.string()).optional(),
  /** End after the model's first reply, and run no tool. */
  firstStep: z.boolean().optional(),
  /** Ids of tools that need approval, since another run of this question may have made their write. */
  askBefore: z.array(z.string()).optional(),
});
export type RunOptions = z.infer<typeof RunOptions>;

export const RunStatus = z.enum(["queued", "running", "waiting", ...EndStatus.options]);
export type RunStatus = z.infer<typeof RunStatus>;

/** One turn of a conversation. */
export const Run = z.object({
  version: z.literal(RUN_FORMAT),
  id: z.string(),
  /** A follow-up or a fork goes on from its parent's events up to and including `seq`. */
  parent: z.object({ runId: z.string(), seq: z.int() }).optional(),
  /** Milliseconds since 1970. */
  startedAt: z.number(),
  setup: RunSetup,
  options: RunOptions,
  events: z.array(RunEvent),
});
export type Run = z.infer<typeof Run>;

/** A run as a viewer gets it: without the bulk of its setup, and with light events. */
export type RunView = Pick<Run, "id" | "parent" | "startedAt" | "options" | "events"> & {
  setup: Pick<RunSetup, "variant" | "system" | "model">;
};

/** A row in a list of runs. */
export type RunSummary = {
  id: string;
  projectId: string;
  startedAt: number;
  prompt: string;
  status: RunStatus;
  model: Pick<ModelSettings, "provider" | "id">;
  variant: string;
  calls: number;
  failedCalls: number;
  durationMs?: number;
};

export type RunRequest = {
  projectId: string;
  /** Left out, the parent's conversation goes on from where it stopped. */
  prompt?: string;
  /** Without `seq`, the whole of that run. */
  parent?: { runId: string; seq?: number };
  /** In place of what a call of the parent's last step returned. */
  result?: ResultEdit;
  /** The id of the run that this one tries again. It keeps that run's seed, and repeats no uncertain write unasked. */
  repeats?: string;
  /** Another run answers the same question meanwhile, so this one asks before each real write. */
  isSecondOfTwo?: boolean;
  /** Each of these replaces the project's own, for this run alone. */
  variant?: Variant;
  model?: ModelSettings;
  seed?: number;
};
