import { z } from "zod";
import { Json, JsonObject } from "./json";
import { Place } from "./source";

/** A `write` may change something, so the host never repeats or caches it. */
export const Effect = z.enum(["read", "idempotent", "write"]);
export type Effect = z.infer<typeof Effect>;

export const MockHandler = z.object({
  kind: z.literal("mock"),
  /** The first entry whose arguments all match the call answers it. */
  byArguments: z
    .array(z.object({ arguments: JsonObject, result: Json, isError: z.boolean().optional() }))
    .default([]),
  /** For any other call. Left out, a result is generated from the schema. */
  result: Json.optional(),
});
export type MockHandler = z.infer<typeof MockHandler>;

/** As OpenAPI has it. `json` stands for its `content: application/json`. */
export const ParameterStyle = z.object({
  style: z.enum([
    "simple",
    "label",
    "matrix",
    "form",
    "spaceDelimited",
    "pipeDelimited",
    "deepObject",
    "cookie",
    "json",
  ]),
  explode: z.boolean().optional(),
  allowReserved: z.boolean().optional(),
  /** The name that `matrix` writes, if it is not the argument's. */
  name: z.string().optional(),
});
export type ParameterStyle = z.infer<typeof ParameterStyle>;

/** Its texts are templates, in which `{name}` is an argument and `${NAME}` a secret. */
export const HttpHandler = z.object({
  kind: z.literal("http"),
  method: z.enum(["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD"]),
  url: z.string(),
  headers: z.record(z.string(), z.string()).default({}),
  /** Left out, the arguments that no template uses. */
  body: Json.optional(),
  /** How arguments are written, by their names. */
  styles: z.record(z.string(), ParameterStyle).optional(),
});
export type HttpHandler = z.infer<typeof HttpHandler>;

export const McpHandler = z.object({
  kind: z.literal("mcp"),
  sourceId: z.string(),
  /** The server's own name for the tool. */
  tool: z.string(),
});
export type McpHandler = z.infer<typeof McpHandler>;

export const Handler = z.discriminatedUnion("kind", [
  MockHandler,
  HttpHandler,
  McpHandler,
  z.object({ kind: z.literal("manual") }),
]);
export type Handler = z.infer<typeof Handler>;

/** How the host runs a tool. A source may declare these, and the project's own settings override them. */
export const ToolSettings = z.object({
  /** Left out, the source's own code runs, or a generated mock if it has none. */
  handler: Handler.optional(),
  effect: Effect.optional(),
  needsApproval: z.boolean().optional(),
  timeoutMs: z.number().positive().optional(),
  cacheMs: z.number().positive().optional(),
  fallback: z
    .object({
      tool: z.string(),
      /** The fallback's name for each of our parameters; empty to leave one out. Others pass unchanged. */
      arguments: z.record(z.string(), z.string()).optional(),
    })
    .optional(),
  /** Parameters that come from a field (a dotted path) of another tool's result. */
  dependsOn: z
    .array(z.object({ parameter: z.string(), tool: z.string(), field: z.string() }))
    .optional(),
});
export type ToolSettings = z.infer<typeof ToolSettings>;

/** Fields that only some providers take. `lib/schema/targets/options.ts` says which. */
export const ToolOptions = z.object({
  /** Arguments of good calls. Only Anthropic has a field for them: no SDK sends them to another provider. */
  inputExamples: z.array(JsonObject).optional(),
  /** Whether the provider holds calls to the schema. The model's own setting makes every tool strict. */
  strict: z.boolean().optional(),
  /** Whether the model sees it only once the provider's tool search has found it. */
  deferLoading: z.boolean().optional(),
  /** Has Anthropic cache the list of tools up to this one. */
  cacheControl: z.object({ type: z.literal("ephemeral"), ttl: z.string().optional() }).optional(),
});
export type ToolOptions = z.infer<typeof ToolOptions>;

/** The fields that a tool's author writes. The rest of a `ToolSpec` is what Whetstone adds. */
export const ToolDefinition = z.object({
  name: z.string(),
  description: z.string(),
  inputSchema: JsonObject,
  outputSchema: JsonObject.optional(),
  ...ToolOptions.shape,
});
export type ToolDefinition = z.infer<typeof ToolDefinition>;

const SourceSpec = z.object({
  /** The name in the source, which no edit changes. Settings, cases and statistics refer to it. */
  id: z.string(),
  ...ToolDefinition.shape,
  place: Place,
  /** Further fields that the author wrote, which Whetstone does not send. */
  otherFields: JsonObject.optional(),
  /** The input schema as the user's own code sends it, where that differs in a way that lint reports. */
  writtenSchema: JsonObject.optional(),
  /** What a Zod schema states, and its JSON Schema or its parser does not. */
  droppedByZod: z
    .array(z.object({ path: z.array(z.string()), keyword: z.string(), value: Json }))
    .optional(),
  /** Set when the user's own Zod schema validates the arguments. */
  zod: z.literal([3, 4]).optional(),
  /** Checks in that schema which JSON Schema cannot express, so the model never sees them. */
  refinements: z
    .array(z.object({ path: z.array(z.string()), message: z.string().optional() }))
    .optional(),
  /** The paths of parameters whose constraints an edit has changed, which that schema does not know. */
  constrained: z.array(z.array(z.string())).optional(),
  /** Whether the source itself has code that runs a call. */
  implementation: z.enum(["code", "none"]),
  /** Its code refers to `fetch`. No other tool is given one. */
  usesFetch: z.boolean().optional(),
  /** It was loaded in Node, where its code can change anything. */
  native: z.boolean().optional(),
  hasToModelOutput: z.boolean().optional(),
  /** Its description is the text as written, since we could not compute it. Lint must not judge it. */
  isDescriptionPartial: z.boolean().optional(),
  /** Why a handler that the source has cannot run here. */
  mockReason: z.string().optional(),
  settings: ToolSettings.optional(),
});

export const ToolSpec = SourceSpec.extend({
  /** On a merged tool: the value of `parameter` picks the original that takes the call. */
  merged: z
    .object({
      parameter: z.string(),
      branches: z.array(z.object({ value: z.string(), tool: SourceSpec })),
    })
    .optional(),
});
export type ToolSpec = z.infer<typeof ToolSpec>;

/** One way in which a value fails its schema. */
export const Issue = z.object({
  /** Such as `items[0].quantity`; empty for the value as a whole. */
  path: z.string(),
  /** A sentence that names the field, what was expected and what came. */
  message: z.string(),
});
export type Issue = z.infer<typeof Issue>;

/** A change to arguments that lost nothing. Without `after`, the field was removed. */
export const Repair = z.object({
  path: z.string(),
  before: Json,
  after: Json.optional(),
  reason: z.string(),
});
export type Repair = z.infer<typeof Repair>;
