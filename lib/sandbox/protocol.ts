import type { Json, JsonObject } from "@/lib/domain/json";
import type { ToolDefinition, ToolOptions, ToolSpec } from "@/lib/domain/tool";
import type { HandlerError, HandlerReply } from "@/lib/domain/toolbox";
import type { EveryField } from "@/lib/utils/collections";
import type { Result } from "@/lib/utils/result";

export type Location = { file: string; line: number };
export type LogLevel = "log" | "warn" | "error";

/** A tool as the VM describes it. */
export type FoundTool = Location &
  EveryField<Omit<ToolDefinition, keyof ToolOptions>> &
  Pick<ToolSpec, "refinements" | "droppedByZod" | "writtenSchema" | "zod" | "mockReason"> & {
    /** Unique in the source. */
    key: string;
    /** The index of its definition site in its file. */
    site: number;
    /** A part that the code did not give. It matters only to a second reading. */
    gap?: "name" | "description";
    hasHandler: boolean;
    usesFetch: boolean;
    hasToModelOutput: boolean;
    settings: JsonObject;
    /** The members that hold its `ToolOptions`, as they are written. */
    options: JsonObject;
  };

export type SourceProblem = Location & {
  severity: "error" | "warning";
  message: string;
  tool?: string;
  missingFile?: string;
  isOurLimit?: boolean;
};

export type ZodIssue = { code: string; message: string; path: (string | number)[] };

/** Each request type, with its answer. */
export type Requests = {
  describe: {
    send: object;
    answer: {
      tools: FoundTool[];
      problems: SourceProblem[];
      /** Whether a tool lacks only what a second reading would take as empty. */
      needsDefaults?: boolean;
    };
  };
  validate: { send: { tool: string; input: Json }; answer: ZodIssue[] };
  execute: { send: { tool: string; input: JsonObject; callId: string }; answer: Json };
};

/** `needs` is set when the code used something that the sandbox does not have. */
export type FailedAnswer = { ok: false; error: HandlerError; needs?: string };
export type Answer<Value> = { ok: true; value: Value } | FailedAnswer;

export type VmRequest = {
  [Type in keyof Requests]: { type: Type; id: number } & Requests[Type]["send"];
}[keyof Requests];

type HeaderList = [name: string, value: string][];
export type HttpRequest = { method: string; url: string; headers: HeaderList; body?: string };
export type HttpReply = {
  /** Where the reply came from, after any redirect. */
  url: string;
  status: number;
  statusText: string;
  headers: HeaderList;
  body: Result<string>;
};

/** The asynchronous services that the VM can ask the host for. */
export type Service =
  | { name: "timer"; ms: number }
  | { name: "fetch"; request: HttpRequest }
  | { name: "callTool"; request: number; tool: string; input: Json };

export type ToVm =
  | VmRequest
  | { type: "seed"; seed: number }
  | { type: "abort"; id: number }
  | { type: "resume"; ticket: number; reply: HandlerReply };

export type FromVm =
  | { type: "answer"; id: number; answer: Answer<unknown> }
  | { type: "log"; level: LogLevel; text: string }
  | { type: "wait"; ticket: number; service: Service }
  | { type: "cancel"; ticket: number }
  | { type: "loading" }
  /** `reusable` if loading used no random numbers, so every conversation starts in the same state. */
  | { type: "loaded"; reusable: boolean }
  /** The code timed out. The VM sends this itself if it can, because it knows the location. */
  | { type: "timeout"; stack: string };
