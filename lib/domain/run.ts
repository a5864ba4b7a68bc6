import { z } from "zod";
import { Edit, Variant } from "./edit";
import { EndStatus, ResultEdit, RunEvent } from "./event";
import { Fault } from "./fault";
import { Guards } from "./guards";
import { ModelSettings } from "./model";
import { Source } from "./source";
import { ToolSpec } from "./tool";

export const RUN_FORMAT = 1;

/**
 * A snapshot of a run's configuration, so that later changes to the project do not affect it. Equal
 * setups are stored once.
 */
export const RunSetup = z.object({
  sources: z.array(Source),
  variant: z.string(),
  edits: z.array(Edit),
  /** After the edits, each with the project's settings overriding its own. */
  tools: z.array(ToolSpec),
  /** The origins that its tools could reach. */
  hosts: z.array(z.string()).optional(),
  system: z.string(),
  /** From MCP servers. It is sent after `system`, and kept apart since edits and cases change only that. */
  instructions: z.string().optional(),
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
  /** A shortlist that learned from this very question ranks as if it had not, so that a trial is fair. */
  heldOut: z.boolean().optional(),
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

/** A run as a viewer gets it: with a small part of its setup, and without request bodies or large results. */
export const RunView = Run.omit({ version: true }).extend({
  setup: RunSetup.pick({ variant: true, system: true, model: true }),
});
export type RunView = z.infer<typeof RunView>;

/** A row in a list of runs. */
export const RunSummary = z.object({
  id: z.string(),
  projectId: z.string(),
  startedAt: z.number(),
  prompt: z.string(),
  status: RunStatus,
  model: ModelSettings.pick({ provider: true, id: true }),
  variant: z.string(),
  /** How it was started, and with which edits, guards and faults. Only a run of our own loop has one. */
  title: z.string().optional(),
  calls: z.number(),
  failedCalls: z.number(),
  durationMs: z.number().optional(),
});
export type RunSummary = z.infer<typeof RunSummary>;

export const RunSummaryPage = z.object({ runs: z.array(RunSummary), more: z.boolean() });
export type RunSummaryPage = z.infer<typeof RunSummaryPage>;

export const RunRequest = z.object({
  projectId: z.string(),
  /** Left out, the parent's conversation continues from where it stopped. */
  prompt: z.string().optional(),
  /** The run to continue from. Without `seq`, from its end. */
  parent: z.object({ runId: z.string(), seq: z.int().nonnegative().optional() }).optional(),
  /** Replaces what a call in the parent's last step returned. */
  result: ResultEdit.optional(),
  /** The id of the run that this one tries again. It keeps that run's seed, and asks before it repeats a write that may have happened. */
  repeats: z.string().optional(),
  /** Another run answers the same question at the same time, so this one asks before each real write. */
  isSecondOfTwo: z.boolean().optional(),
  /** Each of these replaces the project's own, for this run only. */
  variant: Variant.optional(),
  model: ModelSettings.optional(),
  seed: z.int().optional(),
});
export type RunRequest = z.infer<typeof RunRequest>;

/** Runs by id, or every run of the project that is not a trial of an experiment. */
export const RunChoice = z.union([z.literal("all"), z.array(z.string().regex(/^\w+$/))]);
export type RunChoice = z.infer<typeof RunChoice>;
