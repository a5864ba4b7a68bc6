import { z } from "zod";
import { Edit } from "./edit";
import { Budget, Spending } from "./experiment";
import { ModelSettings } from "./model";

/** Either a new question to the project's tools, or a step of a stored run. */
export const WhyRequest = z.object({
  projectId: z.string(),
  prompt: z.string().optional(),
  runId: z.string().optional(),
  step: z.int().positive().default(1),
  /** Left out, the run's own, or the project's for a new question or an imported transcript. */
  model: ModelSettings.optional(),
  /** The name of the tool that should have been called. Only a change that leads to it is offered. */
  expected: z.string().optional(),
  /** Applied first, to the tools and the system prompt of the question. */
  edits: z.array(Edit).default([]),
  budget: Budget.default({}),
  /** With `false`, every request goes to the model. */
  cache: z.boolean().optional(),
});
export type WhyRequest = z.infer<typeof WhyRequest>;

/**
 * What the figures are. `probability` is the model's own. `score` is a share of the matcher's keyword
 * scores, which is no probability. With `choice` there is only what the model called: 1 or 0.
 */
export const Measure = z.enum(["probability", "score", "choice"]);
export type Measure = z.infer<typeof Measure>;

/** No `tools` stands for no call, and several for one of them, where the reply does not show which. */
export const Odds = z.object({ tools: z.array(z.string()), share: z.number() });
export type Odds = z.infer<typeof Odds>;

export const Choice = z.object({
  /** The name of the first tool that was called, or null if none was. */
  called: z.string().nullable(),
  measure: Measure,
  /** The largest first. */
  odds: z.array(Odds),
});
export type Choice = z.infer<typeof Choice>;

/** Something that the model reads, and that can be taken away. */
export const Piece = z.object({
  kind: z.enum(["sentence", "parameter", "name", "tool"]),
  /** Its tool's name. Null for a sentence of the system prompt. */
  tool: z.string().nullable(),
  /** The sentence, or the name of the parameter or the tool. */
  text: z.string(),
  /** For a sentence: where it starts in its text, and the parameter if it describes one. */
  start: z.int().optional(),
  parameter: z.string().optional(),
});
export type Piece = z.infer<typeof Piece>;

export const Cause = Piece.extend({
  /** By how much the choice's share changes without it, from 0 to 1. */
  effect: z.number(),
  /** What the model calls without it. */
  without: Choice.shape.called,
  /** The words of the sentence that carry most of the effect, and where they start in it. */
  words: z.object({ text: z.string(), start: z.int() }).optional(),
  /** It has this effect only when it is taken away together with the others that have this mark. */
  isJoint: z.boolean().optional(),
});
export type Cause = z.infer<typeof Cause>;

export const Explanation = Choice.extend({
  /** What speaks for the choice, and what against it. The strongest first. */
  causes: z.array(Cause),
  against: z.array(Cause),
  /** The smallest change found after which the model calls something else. */
  flip: z.object({ called: Choice.shape.called, edits: z.array(Edit) }).optional(),
  /** The tools that took part, the called one first. */
  tools: z.array(z.object({ id: z.string(), name: z.string(), description: z.string() })),
  /** Asked the same again, the model chose differently, so the causes may be chance. */
  isUnsteady: z.boolean().optional(),
  /** Why the search ended before it had tried everything. */
  stopped: z.object({ by: z.enum(["budget", "limit", "error"]), reason: z.string() }).optional(),
});
export type Explanation = z.infer<typeof Explanation>;

/** `cached` counts the requests that the answer cache answered, which are no model calls. */
export const WhySpending = Spending.extend({ cached: z.int() });
export type WhySpending = z.infer<typeof WhySpending>;
