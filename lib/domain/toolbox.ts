import { z } from "zod";
import { Json, type JsonObject } from "./json";
import type { Notice } from "./notice";
import type { Effect, Issue, ToolSpec } from "./tool";

export const HandlerKind = z.enum(["code", "mock", "http", "mcp", "manual"]);
export type HandlerKind = z.infer<typeof HandlerKind>;

/** What a handler threw. `status` and `code` tell whether another attempt could help. */
export const HandlerError = z.object({
  message: z.string(),
  status: z.number().optional(),
  code: z.string().optional(),
  retryAfterMs: z.number().optional(),
  /** An earlier request of the same call may have changed something, whatever this one did. */
  afterWrite: z.boolean().optional(),
});
export type HandlerError = z.infer<typeof HandlerError>;

export const HandlerReply = z.discriminatedUnion("ok", [
  z.object({ ok: z.literal(true), value: Json }),
  z.object({ ok: z.literal(false), error: HandlerError }),
]);
export type HandlerReply = z.infer<typeof HandlerReply>;

export type HandlerContext = {
  callId: string;
  signal: AbortSignal;
  /** Calls another tool, by id, through the same guards. */
  callTool: (toolId: string, input: Json) => Promise<HandlerReply>;
  onLog: (level: "log" | "warn" | "error", text: string) => void;
  onNotice: (notice: Notice) => void;
};

/** The loop's interface to handlers. It lasts for a conversation, and none of its promises reject. */
export type Toolbox = {
  /** What will run the tool, and its effect where no setting gives one. */
  handlerOf: (tool: ToolSpec) => { kind: HandlerKind; effect: Effect };
  /** By the user's own Zod schema where there is one, otherwise by the JSON Schema. */
  validateInput: (tool: ToolSpec, input: Json) => Promise<Issue[]>;
  validateOutput: (tool: ToolSpec, output: Json) => Promise<Issue[]>;
  /** Runs the handler whether or not the input is valid: refusing is the loop's decision. */
  execute: (tool: ToolSpec, input: JsonObject, context: HandlerContext) => Promise<HandlerReply>;
};
