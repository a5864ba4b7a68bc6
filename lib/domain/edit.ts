import { z } from "zod";
import { Json, JsonObject } from "./json";
import { ToolOptions } from "./tool";

const toolId = z.string();
/** Property names from the root; arrays are stepped through without a name. */
const path = z.array(z.string()).min(1);

/**
 * A change that is applied on top of the tools' specs, or of the agent's settings. `was` is the text it replaced, so a changed
 * source shows as a conflict.
 */
export const Edit = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("describe"), toolId, was: z.string(), text: z.string() }),
  z.object({
    kind: z.literal("describe-parameter"),
    toolId,
    path,
    was: z.string(),
    text: z.string(),
  }),
  z.object({ kind: z.literal("rename"), toolId, name: z.string().min(1) }),
  z.object({ kind: z.literal("disable"), toolId }),
  z.object({
    kind: z.literal("merge"),
    name: z.string().min(1),
    description: z.string(),
    parameter: z.string().min(1),
    branches: z.array(z.object({ value: z.string(), toolId })).min(2),
  }),
  z.object({
    kind: z.literal("constrain-parameter"),
    toolId,
    path,
    /** A required parameter loses its default, and one that gets a default becomes optional. */
    required: z.boolean().optional(),
    default: Json.optional(),
    enum: z.array(Json).min(1).optional(),
    pattern: z.string().optional(),
    format: z.string().min(1).optional(),
    remove: z.array(z.enum(["default", "enum", "pattern", "format"])).optional(),
  }),
  /** These tools come first, in this order. The rest follow as they were. */
  z.object({ kind: z.literal("order"), toolIds: z.array(toolId).min(1) }),
  z.object({ kind: z.literal("system"), was: z.string(), text: z.string() }),
  z.object({ kind: z.literal("strict") }),
  z.object({
    kind: z.literal("shortlist"),
    count: z.int().positive(),
    /** By tool id: questions that the tool answers, which ranking uses beside the tool's own text. */
    questions: z.record(toolId, z.array(z.string())).optional(),
  }),
  /** Replaces the tool's input examples. An empty list removes them. */
  z.object({ kind: z.literal("examples"), toolId, examples: z.array(JsonObject) }),
  /** Sets the options that it names. A `cacheControl` of null removes the mark. */
  z.object({
    kind: z.literal("options"),
    toolId,
    strict: z.boolean().optional(),
    deferLoading: z.boolean().optional(),
    cacheControl: ToolOptions.shape.cacheControl.nullable(),
  }),
  /** Replaces the instructions of the MCP server of this name. */
  z.object({ kind: z.literal("instructions"), server: z.string(), instructions: z.string() }),
]);
export type Edit = z.infer<typeof Edit>;
export type EditOf<Kind extends Edit["kind"]> = Extract<Edit, { kind: Kind }>;
/** An edit of one tool. */
export type ToolEdit = Extract<Edit, { toolId: string }>;

const [
  describe,
  describeParameter,
  rename,
  disable,
  merge,
  constrain,
  order,
  system,
  strict,
  shortlist,
  examples,
  options,
  instructions,
] = Edit.options;

/** An edit as a person writes it in a file, where `was` may be left out. */
export const GivenEdit = z.discriminatedUnion("kind", [
  describe.partial({ was: true }).strict(),
  describeParameter.partial({ was: true }).strict(),
  rename.strict(),
  disable.strict(),
  merge.strict(),
  constrain.strict(),
  order.strict(),
  system.partial({ was: true }).strict(),
  strict.strict(),
  shortlist.strict(),
  examples.strict(),
  options.strict(),
  instructions.strict(),
]);
export type GivenEdit = z.infer<typeof GivenEdit>;

export const Variant = z.object({ id: z.string(), name: z.string(), edits: z.array(Edit) });
export type Variant = z.infer<typeof Variant>;

/** An edit that no longer fits its source, and so was not applied. */
export const Conflict = z.object({ edit: Edit, message: z.string() });
export type Conflict = z.infer<typeof Conflict>;
