import { z } from "zod";
import { Json, JsonObject } from "./json";
import { Message } from "./message";

export const ExpectedCall = z.object({
  /** The tool's id, which no rename or merge changes. */
  tool: z.string().min(1),
  /** The call must hold these, each a value or a matcher. It may hold others too. */
  arguments: JsonObject.optional(),
  /** As BFCL labels: every parameter with its right values, where "" means that it may be left out. */
  accepted: z.record(z.string(), z.array(Json)).optional(),
});
export type ExpectedCall = z.infer<typeof ExpectedCall>;

/** A question, with what should happen. An empty `expect` means that no tool should be called. */
export const CaseTurn = z.object({
  prompt: z.string(),
  expect: z.array(ExpectedCall),
  /** The calls must come in the order of `expect`. */
  ordered: z.boolean().optional(),
  /** Tools that may be called on the way, such as a search for an id. */
  allowed: z.array(z.string()).optional(),
  /** Calling one of these fails the case, whatever follows. */
  forbidden: z.array(z.string()).optional(),
  /** Each must appear in the final answer, in any letter case. */
  answer: z.array(z.string()).optional(),
  /** What a good answer does, in words. The project's judge, a model, decides whether it did. */
  rubric: z.string().optional(),
  /** By tool id, what that tool answers from this turn on, whatever its arguments. */
  results: JsonObject.optional(),
});
export type CaseTurn = z.infer<typeof CaseTurn>;

/** A first turn, with what comes before and after it. */
export const Case = z.object({
  id: z.string(),
  ...CaseTurn.shape,
  /** Each is asked once the model has answered the turn before it. */
  followUps: z.array(CaseTurn).optional(),
  /** The conversation before the prompt. */
  history: z.array(Message).optional(),
  /** The calls and results between the prompt and the step at which the case starts. */
  afterPrompt: z.array(Message).optional(),
  /** Only the model's next reply is graded, and no tool runs. */
  firstStep: z.boolean().optional(),
  /** Follows the project's system prompt. */
  system: z.string().optional(),
  labelledBy: z.enum(["user", "model", "dataset"]).optional(),
  /** Paraphrases share one, and statistics count them together. */
  group: z.string().optional(),
  /** Offered instead of the project's tools. Mocks answer them. */
  tools: z
    .array(z.object({ name: z.string(), description: z.string(), inputSchema: JsonObject }))
    .optional(),
});
export type Case = z.infer<typeof Case>;

/** A field or a column of a file that is ignored, with the place where it first appears. */
const IgnoredField = z.object({ name: z.string(), where: z.string() });
type IgnoredField = z.infer<typeof IgnoredField>;

export const CasesRead = z.object({
  cases: z.array(Case),
  ignoredFields: z.array(IgnoredField),
  /** A sentence on each other thing that was left out, or that no model could pass. */
  warnings: z.array(z.string()),
});
export type CasesRead = z.infer<typeof CasesRead>;

const MOST_NAMED = 10;

function describeIgnored(fields: IgnoredField[]): string {
  const named = fields.slice(0, MOST_NAMED).map(({ name, where }) => `"${name}" (${where})`);
  const more = fields.length > MOST_NAMED ? `, and ${fields.length - MOST_NAMED} more` : "";
  return `These fields are ignored, and have no effect on the cases: ${named.join(", ")}${more}.`;
}

export function warningsOf({ ignoredFields, warnings }: CasesRead): string[] {
  return ignoredFields.length > 0 ? [describeIgnored(ignoredFields), ...warnings] : warnings;
}
