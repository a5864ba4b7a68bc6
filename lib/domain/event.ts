import { z } from "zod";
import { Json } from "./json";
import { AssistantPart, Message } from "./message";
import { Delta, Finish, ModelError, ToolChoice, Usage } from "./model";
import { Notice } from "./notice";
import { Issue, Repair } from "./tool";
import { HandlerError, HandlerKind } from "./toolbox";

export const EndStatus = z.enum(["completed", "limit", "failed", "cancelled", "interrupted"]);
export type EndStatus = z.infer<typeof EndStatus>;

export const Outcome = z.enum([
  "ok",
  "unknown-tool",
  "malformed-json",
  "truncated",
  "invalid-arguments",
  "missing-dependency",
  "repeated-call",
  "cycle",
  "over-limit",
  "denied",
  "timeout",
  "tool-error",
  "cancelled",
  "interrupted",
]);
export type Outcome = z.infer<typeof Outcome>;

export const ErrorClass = z.enum(["transient", "permanent", "unknown"]);
export type ErrorClass = z.infer<typeof ErrorClass>;

/** Steps count from 1 in each run. */
const step = z.int();
const callId = z.string();

export const ResultEdit = z.object({ callId, result: Json, isError: z.boolean() });
export type ResultEdit = z.infer<typeof ResultEdit>;

/** What the shortlist guard sent with a step. */
const Shortlist = z.object({
  /** A merged tool is listed by the ids of its original tools. */
  toolIds: z.array(z.string()),
  names: z.array(z.string()),
  /** The name of the tool that finds the others. */
  search: z.string(),
  /** How many tools there are in all. */
  of: z.int(),
  /** An estimate. */
  tokensSaved: z.int(),
});

function event<Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) {
  return z.object({
    type: z.literal(type),
    /** From 0 in each run, with no gaps. */
    seq: z.int(),
    /** Milliseconds since the run started. */
    at: z.number(),
    ...shape,
  });
}

export const RunEvent = z.discriminatedUnion("type", [
  /** Earlier messages that are not part of any stored run. */
  event("history", { messages: z.array(Message) }),
  /** Opens a run that was read from a transcript. Unless it is `timed`, every `at` is 0 and means nothing. */
  event("imported", {
    format: z.string(),
    timed: z.boolean(),
    toolsInferred: z.boolean(),
    /** The recorder saw the user's own agent make this run. */
    recorded: z.boolean().optional(),
  }),
  /** Starts a fork in which the model gets this result for a call of the previous step. */
  event("result-edit", ResultEdit.shape),
  /** Only the user's starts a turn. The `agent`'s is text that a user's own loop sent beside tool results. */
  event("user-message", { text: z.string(), by: z.enum(["user", "guard", "agent"]) }),

  event("step-start", { step, toolChoice: ToolChoice, shortlist: Shortlist.optional() }),
  /** Viewers get it without `body`, and ask for the whole event when they need it. */
  event("step-request", { step, body: Json.optional() }),
  event("step-delta", { step, ...Delta.shape }),
  /** An attempt failed and another follows the wait. The deltas so far belong to the failed one. */
  event("step-retry", { step, error: ModelError, waitMs: z.number() }),
  /** With an `error` or a `cancelled` finish, the parts are shown, but are not sent to the model again. */
  event("step-end", {
    step,
    parts: z.array(AssistantPart),
    finish: Finish,
    rawFinish: z.string().optional(),
    usage: Usage,
    error: ModelError.optional(),
  }),

  event("call-start", {
    callId,
    step,
    /** Set when a tool, not the model, made the call. */
    parentId: z.string().optional(),
    name: z.string(),
    /** Left out for an unknown name. For a merged tool, the original that was picked. */
    toolId: z.string().optional(),
    rawArguments: z.string(),
    /** Parsed, before any repair. Left out if they did not parse. */
    arguments: Json.optional(),
  }),
  event("call-repair", { callId, repairs: z.array(Repair) }),
  /** Lasts until the call's next attempt or its end. */
  event("call-wait", { callId, on: z.enum(["slot", "dependency", "approval", "result"]) }),
  /** A handler starts. `toolId` differs from the call's when it is a fallback. */
  event("call-attempt", { callId, toolId: z.string(), handler: HandlerKind, arguments: Json }),
  /** An attempt failed, and a retry or a fallback follows the wait. */
  event("call-retry", {
    callId,
    error: HandlerError,
    errorClass: ErrorClass,
    waitMs: z.number(),
    next: z.enum(["retry", "fallback"]),
  }),
  event("call-log", { callId, level: z.enum(["log", "warn", "error"]), text: z.string() }),
  event("call-end", {
    callId,
    outcome: Outcome,
    /** The whole result; for a failure, `{ error, message, ... }` as the model reads it. */
    result: Json,
    /** What the model got instead, where a guard cut or annotated the result. */
    sent: Json.optional(),
    issues: z.array(Issue).optional(),
    error: HandlerError.optional(),
    errorClass: ErrorClass.optional(),
    /** A write had started and its answer never came, so nobody knows whether it happened. */
    mayHaveTakenEffect: z.boolean().optional(),
    /** Set for viewers when `result` is truncated: the length of the complete result. */
    fullLength: z.number().optional(),
    /** With `fullLength`: the hash of the whole result, by which two can be compared. */
    fullHash: z.string().optional(),
  }),

  /** About a call, else a step, else the run. */
  event("notice", { ...Notice.shape, step: step.optional(), callId: callId.optional() }),
  event("run-end", {
    status: EndStatus,
    reason: z.string().optional(),
    /** Only this copy of the run ends here. The events after `lastSeq` only close what was open. */
    copiedWhileRunning: z.object({ lastSeq: z.int() }).optional(),
  }),
]);
export type RunEvent = z.infer<typeof RunEvent>;

export type EventOf<Type extends RunEvent["type"]> = Extract<RunEvent, { type: Type }>;

type Unstamped<Event> = Event extends unknown ? Omit<Event, "seq" | "at"> : never;
/** An event before the log has given it its `seq` and `at`. */
export type EventDraft = Unstamped<RunEvent>;
