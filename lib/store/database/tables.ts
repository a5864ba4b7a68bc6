import type { Generated, Kysely } from "kysely";
import type { Outcome } from "@/lib/domain/event";
import type { ExperimentStatus, Plan } from "@/lib/domain/experiment";
import type { Reaction } from "@/lib/domain/reactions";
import type { RunStatus } from "@/lib/domain/run";
import type { RunOrigin } from "@/lib/domain/tally";

/** Whatever users or models wrote is stored as JSON, because neither database can hold a NUL. */
type JsonText = string;

type LabelColumns = { origin: RunOrigin; model: JsonText; variant: JsonText };

export type Tables = {
  projects: {
    id: string;
    /** Marks a project that the server makes by itself, so that it makes only one. */
    handle?: string | null;
    /** The hash of a followed file's text, from when it last matched the project's source. */
    file_hash?: string | null;
    /** Null for a project from version 0.1.0, until its secrets have been checked again. */
    secrets_checked?: 1 | null;
    revision: number;
    /** How often blobs have been deleted. */
    sweeps: Generated<number>;
    updated_at: number;
    name: JsonText;
    body: JsonText;
  };
  /** The file of tools that a folder's project belongs to, by its absolute path. */
  tool_files: { path: string; project_id: string };
  /** Text stored once for a project, by its hash. */
  blobs: { project_id: string; hash: string; body: string };
  runs: {
    id: string;
    project_id: string;
    /** Set for a trial, which lists of runs leave out. */
    experiment_id: string | null;
    parent_id: string | null;
    parent_seq: number | null;
    started_at: number;
    /** The hash of a blob. */
    setup: string;
    options: JsonText;
    /** What a list of runs shows: the start of the prompt, the model, the variant and the origin. */
    heading: JsonText;
    status: RunStatus;
    duration_ms: number | null;
    /** The one process that may append. Null once the run has ended. */
    lease_owner: string | null;
    lease_until: number | null;
  };
  /** `body` is the event's preview, which viewers get. `bulk` refers to the blobs with its large fields. */
  events: { run_id: string; seq: number; body: JsonText; bulk: JsonText | null };
  /** An index over the events, with a row for each call that has ended. */
  calls: LabelColumns & {
    run_id: string;
    /** The `seq` of the call's first and last events. */
    seq: number;
    end_seq: number;
    project_id: string;
    /** When the run started. */
    started_at: number;
    /** The tool's id, or a name that no tool has. */
    tool: JsonText;
    outcome: Outcome;
    attempts: number;
    latency_ms: number | null;
    mock: 0 | 1;
    injected: 0 | 1;
    repaired: 0 | 1;
    fields: JsonText | null;
    reaction: Reaction | null;
  };
  /** A second index: the sums of the runs that ended, for each `span` of time from `at`. */
  tallies: LabelColumns & { span: number; project_id: string; at: number; body: JsonText };
  /** A third index, filled when it is first read: a row for each cause of failure in a run. */
  causes: LabelColumns & {
    run_id: string;
    cause: JsonText;
    project_id: string;
    started_at: number;
    weight: number;
    body: JsonText;
  };
  experiments: {
    id: string;
    project_id: string;
    created_at: number;
    name: JsonText;
    kind: Plan["kind"];
    status: ExperimentStatus;
    reason: JsonText | null;
    budget: JsonText;
    model_calls: number;
    cost_usd: number;
    /** A command's own experiment, which no other process may claim. */
    pinned_to: string | null;
    snapshot: JsonText;
  };
  /** `is_wanted` turns to 0 when a process is asked to stop it, which tells the process that runs it. */
  optimizations: {
    id: string;
    project_id: string;
    created_at: number;
    saved_at: number;
    is_wanted: 0 | 1;
    state: JsonText;
    exposure: JsonText;
  };
  /** Every trial has its row from the start. `position` stands for its arm, case and repeat. */
  trials: {
    experiment_id: string;
    position: number;
    /** Trials are claimed in this order. Null in experiments of 0.1.0, which go by position. */
    run_order: number | null;
    run_id: string | null;
    grade: JsonText | null;
    outage: 0 | 1 | null;
    lease_owner: string | null;
    lease_until: number | null;
  };
  /** The cache of model answers. The hashes are of what was asked, and of the body that was sent. */
  answers: {
    project_id: string;
    request_hash: string;
    body_hash: string;
    answered_at: number;
    reply: JsonText;
  };
  /** The received spans of one conversation. It gets a new id with each change. */
  span_conversations: { id: string; project_id: string; is_pending: 0 | 1; body: JsonText };
  span_keys: { key: string; project_id: string; conversation_id: string };
  ended_sessions: { signature: string; expires_at: number };
  /** A link has one of `run_id`, `experiment_id` and `published`, which is a copy on another server. */
  shares: {
    token: string;
    run_id: string | null;
    experiment_id: string | null;
    published: JsonText | null;
    contents: JsonText;
    /** The secrets that it hides, encrypted. */
    sealed_secrets: string | null;
    created_at: number;
    expires_at: number | null;
  };
  /** A request from one process to another, kept while it waits. The process that claims it clears `body`. */
  questions: {
    id: string;
    run_id: string | null;
    asked_at: number;
    body: JsonText | null;
    answer: JsonText | null;
  };
  /** A lasting recorder address, which forwards to one base URL. */
  recorder_addresses: { token: string; project_id: string; upstream: string; created_at: number };
  /** The projects whose live edits are on. It is not part of a project, so no file can switch it on. */
  live_projects: { project_id: string };
  api_keys: { origin: string; sealed: string };
};

export type Database = Kysely<Tables>;
