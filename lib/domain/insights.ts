import { z } from "zod";
import { Outcome } from "./event";
import { Json } from "./json";
import { REACTIONS, type Reaction } from "./reactions";
import { floorTo, HOUR_MS, ORIGINS } from "./tally";

const amount = z.number();
const reaction = z.enum(Object.keys(REACTIONS) as Reaction[]);
const hour = z.coerce
  .number<number | string>()
  .int()
  .overwrite((at) => floorTo(at, HOUR_MS));

/** Which runs count. `from` and `to` are start times of runs, in whole hours, and `to` is exclusive. */
export const InsightsScope = z
  .object({
    from: hour,
    to: hour,
    /** Left out, the workbench and imports. `all` adds experiments, but not their discarded runs. */
    origin: z.enum([...ORIGINS, "all"]),
    model: z.string(),
    variant: z.string(),
  })
  .partial();
export type InsightsScope = z.infer<typeof InsightsScope>;

export const CallFilter = InsightsScope.extend({
  /** A tool's id, or a name that no tool has. */
  tool: z.string(),
  /** Chooses between those two meanings, because the old name of a renamed tool is both. */
  exists: z.enum(["yes", "no"]),
  /** Leaves out the calls of live runs, which Insights does not count yet. */
  ended: z.literal("yes"),
  /** Leaves out the calls that had an injected fault. */
  injected: z.literal("no"),
  outcome: z.enum([...Outcome.options, "failed"]),
  /** Calls that were retried, or whose arguments were repaired. */
  only: z.enum(["retried", "repaired"]),
  field: z.string(),
  reaction,
  search: z.string(),
}).partial();
export type CallFilter = z.infer<typeof CallFilter>;

const LoggedCall = z.object({
  origin: z.enum(ORIGINS),
  model: z.string(),
  variant: z.string(),
  runId: z.string(),
  /** The number of the call's first event, which is the key of its row on the timeline. */
  seq: z.int(),
  /** For a transcript without times, when it was imported. */
  at: z.number(),
  tool: z.string(),
  /** The name that the model used. */
  name: z.string(),
  outcome: Outcome,
  attempts: amount,
  /** From the handler's first start to the result. Left out if none ran, or no time was recorded. */
  latencyMs: z.number().optional(),
  mock: z.boolean(),
  injected: z.boolean(),
  /** The arguments that were refused or repaired. */
  fields: z.array(z.string()),
  reaction: reaction.optional(),
  /** As the model wrote them. If they are not JSON, their text. */
  arguments: Json,
  result: Json,
  /** The length of the whole result, when `result` is only its start. */
  resultLength: z.number().optional(),
});
export type LoggedCall = z.infer<typeof LoggedCall>;

/** With `next`, there are older calls to search. */
export const CallPage = z.object({
  calls: z.array(LoggedCall),
  next: z.object({ cursor: z.string(), at: z.number() }).optional(),
});
export type CallPage = z.infer<typeof CallPage>;

/** A sum, and how many of the model's replies reported a value. If none did, the sum is unknown. */
const ReportedSum = z.object({ total: amount, replies: amount });
export type ReportedSum = z.infer<typeof ReportedSum>;

const Totals = z.object({
  runs: amount,
  completed: amount,
  calls: amount,
  failed: amount,
  mocked: amount,
  /** Failed calls that had an injected fault. */
  injected: amount,
  replies: amount,
  inputTokens: ReportedSum,
  outputTokens: ReportedSum,
  costUsd: ReportedSum,
});
export type Totals = z.infer<typeof Totals>;

const ToolInsight = Totals.pick({ calls: true, failed: true, mocked: true }).extend({
  tool: z.string(),
  /** The name that the model used. After a rename or a merge, it differs from the id. */
  name: z.string(),
  invented: z.boolean(),
  retries: amount,
  /** Calls that had an injected fault, whether or not they failed. */
  struck: amount,
  latency: z.object({ p50: amount, p95: amount, p99: amount }).optional(),
});
export type ToolInsight = z.infer<typeof ToolInsight>;

/** Why runs fail, and what to do about it. */
const Cause = z.object({
  /** The same in every run that failed in this way. */
  id: z.string(),
  /** Names are in `backticks`. */
  title: z.string(),
  advice: z.string(),
  heuristic: z.boolean().optional(),
  /** Selects the calls of the same tool and outcome in the log, whatever their error. */
  filter: CallFilter.optional(),
  /** A tool's tab on the workbench. Without it, the fix is in the prompt, the guards or the model. */
  place: z.object({ toolId: z.string(), tab: z.enum(["describe", "source", "run"]) }).optional(),
});
export type Cause = z.infer<typeof Cause>;

export const Fix = Cause.extend({
  runs: amount,
  /** The latest of them. */
  runId: z.string().optional(),
});
export type Fix = z.infer<typeof Fix>;

export const RunWithCause = z.object({
  id: z.string(),
  prompt: z.string(),
  startedAt: z.number(),
  /** The key of the row on the run's timeline where the cause first shows. */
  row: z.string(),
  /** The error or the diagnosis, as it was in this run. */
  message: z.string(),
});
export type RunWithCause = z.infer<typeof RunWithCause>;

/** `weight` is how much the run counts when causes are ranked. */
export type CauseInRun = Cause & Pick<RunWithCause, "row" | "message"> & { weight: number };

export const Insights = z.object({
  totals: Totals,
  /** Periods of `spanMs` each, with no gaps. They count only the runs between `from` and `to`. */
  overTime: z.object({
    from: z.number(),
    to: z.number(),
    spanMs: z.number(),
    points: z.array(z.object({ at: z.number(), calls: amount, failed: amount })),
  }),
  failures: z.array(z.object({ outcome: Outcome, calls: amount, injected: amount })),
  reactions: z.array(z.object({ reaction, calls: amount })),
  /** The tool with the most failures comes first. */
  tools: z.array(ToolInsight),
  /** A call counts once for a field: as refused, or else as repaired. */
  fields: z.array(
    z.object({
      tool: z.string(),
      name: z.string(),
      field: z.string(),
      refused: amount,
      repaired: amount,
    }),
  ),
  setups: z.array(Totals.extend({ model: z.string(), variant: z.string() })),
});
export type Insights = z.infer<typeof Insights>;

/** The values by which a project's runs can be filtered. */
export const FilterChoices = z.object({
  models: z.array(z.string()),
  variants: z.array(z.string()),
});
export type FilterChoices = z.infer<typeof FilterChoices>;
