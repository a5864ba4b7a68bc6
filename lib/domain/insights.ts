import type { Outcome } from "./event";
import type { Json } from "./json";
import type { Labels, Origin } from "./tally";

/** What the model did in the reply after a call failed. */
export const REACTIONS = {
  recovered: "Called it again, and it worked",
  changed: "Changed the arguments, and failed again",
  repeated: "Repeated the same call, and failed again",
  switched: "Called another tool",
  answered: "Answered without it",
  none: "Had no next reply",
} as const;
export type Reaction = keyof typeof REACTIONS;

/** Times are those at which runs started, in whole hours; `to` is left out of the stretch. */
export type Scope = {
  from?: number;
  to?: number;
  /** Left out, the workbench and imports. `all` adds experiments, but not their discarded runs. */
  origin?: Origin | "all";
  model?: string;
  variant?: string;
};

export type CallFilter = Scope & {
  /** A tool's id, or a name that no tool has. */
  tool?: string;
  /** Tells those two apart, as the old name of a renamed tool is both. */
  exists?: "yes" | "no";
  /** Leaves out the calls of live runs, which Insights does not count yet. */
  ended?: "yes";
  /** Leaves out the calls that an injected fault struck. */
  injected?: "no";
  outcome?: Outcome | "failed";
  /** Calls that were retried, or whose arguments were repaired. */
  only?: "retried" | "repaired";
  field?: string;
  reaction?: Reaction;
  search?: string;
};

export type LoggedCall = Labels & {
  runId: string;
  /** Of the call's first event, which is its row's key on the timeline. */
  seq: number;
  /** For a transcript without times, when it was imported. */
  at: number;
  tool: string;
  /** As the model called it. */
  name: string;
  outcome: Outcome;
  attempts: number;
  /** From the handler's first start to the result. Left out if none ran, or no time was recorded. */
  latencyMs?: number;
  mock: boolean;
  injected: boolean;
  /** Those that were refused or repaired. */
  fields: string[];
  reaction?: Reaction;
  /** As the model wrote them: as text where that is not JSON. */
  arguments: Json;
  result: Json;
  /** Set when `result` is only the opening of one this many characters long. */
  resultLength?: number;
};

/** With `next`, there are older calls to look through. */
export type CallPage = { calls: LoggedCall[]; next?: { cursor: string; at: number } };

/** A sum, and how many of the model's replies reported their part. With none, it is unknown. */
export type Reported = { total: number; replies: number };

export type Totals = {
  runs: number;
  completed: number;
  calls: number;
  failed: number;
  mocked: number;
  /** Failures of calls that an injected fault struck. */
  injected: number;
  replies: number;
  inputTokens: Reported;
  outputTokens: Reported;
  costUsd: Reported;
};

export type ToolInsight = Pick<Totals, "calls" | "failed" | "mocked"> & {
  tool: string;
  /** What the model called it. After a rename or a merge, that is not its id. */
  name: string;
  invented: boolean;
  retries: number;
  /** Calls that an injected fault struck, failed or not. */
  struck: number;
  latency?: { p50: number; p95: number; p99: number };
};

export type Fix = {
  /** Names are in `backticks`. */
  title: string;
  advice: string;
  calls: number;
  /** Picks those calls out of the log. */
  filter: CallFilter;
  /** A tool's tab on the workbench. Without it, the fix is among the workbench's guards and model. */
  place?: { toolId: string; tab: "describe" | "source" | "run" };
  action: string;
};

export type Insights = {
  totals: Totals;
  /** Stretches of `spanMs` each, with no gaps. They count only the runs between `from` and `to`. */
  overTime: {
    from: number;
    to: number;
    spanMs: number;
    points: { at: number; calls: number; failed: number }[];
  };
  failures: { outcome: Outcome; calls: number; injected: number }[];
  reactions: { reaction: Reaction; calls: number }[];
  /** The most failures first. */
  tools: ToolInsight[];
  /** A call counts once for a field: as refused, or else as repaired. */
  fields: { tool: string; name: string; field: string; refused: number; repaired: number }[];
  setups: (Totals & Pick<Labels, "model" | "variant">)[];
  fixes: Fix[];
};

/** What a project's runs can be filtered by. */
export type Choices = { models: string[]; variants: string[] };

/** What deleting some runs takes with it. */
export type Deletion = {
  runs: number;
  /** Of those, the follow-ups and forks that were not chosen, and cannot be read without the rest. */
  dependents: number;
  links: number;
  live: number;
};

export type SentTraces = { runs: number; spans: number };

/** Runs by id, or every run of the project that is no experiment's trial. */
export type RunChoice = string[] | "all";
