import { z } from "zod";

const Switch = z.object({ on: z.boolean() });
const count = z.int().positive();
const milliseconds = z.number().nonnegative();

const Retry = Switch.extend({
  attempts: count,
  firstWaitMs: milliseconds,
  /** A `Retry-After` longer than this fails the call instead. */
  longestWaitMs: milliseconds,
});
export type Retry = z.infer<typeof Retry>;

export const Guards = z.object({
  validation: Switch,
  inventedParameters: Switch,
  repair: Switch,
  nearestNames: Switch,
  /** `times` identical calls with identical results are let through; the next is refused. */
  repeatedCalls: Switch.extend({ times: count }),
  timeout: Switch.extend({ ms: milliseconds }),
  parallel: Switch.extend({ atOnce: count }),
  retry: Retry,
  fallbacks: Switch,
  cache: Switch,
  chaining: Switch,
  resultSize: Switch.extend({ characters: count }),
  resultChecks: Switch,
  nudge: Switch,
  modelRetry: Retry,
  /** Sends the `tools` most relevant. `embeddings` names a model as `PROVIDER:ID`. */
  shortlist: Switch.extend({
    tools: count,
    embeddings: z.string().optional(),
    /** Set by a variant's edit: the questions that each tool answers, by its id. */
    questions: z.record(z.string(), z.array(z.string())).optional(),
  }),
  limits: z.object({
    steps: count,
    calls: count,
    depth: count,
    runMs: milliseconds,
    costUsd: z.number().positive().optional(),
  }),
});
export type Guards = z.infer<typeof Guards>;

export type GuardName = Exclude<keyof Guards, "limits">;
