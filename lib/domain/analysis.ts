import { z } from "zod";
import { Conflict } from "./edit";
import { Finding } from "./finding";
import { Notice } from "./notice";
import { Problem } from "./source";
import { Issue, ToolSpec } from "./tool";
import { HandlerKind, HandlerReply } from "./toolbox";

/** What sources compile to. A broken tool is listed as a problem, and the others still load. */
export const Compiled = z.object({
  tools: z.array(ToolSpec),
  problems: z.array(Problem),
  /** By source id, for sources that use Zod. */
  zodVersions: z.record(z.string(), z.literal([3, 4])),
});
export type Compiled = z.infer<typeof Compiled>;

/** All that the workbench shows about a project's tools as the user types. */
export const Analysis = Compiled.extend({
  /** `tools` after the active variant's edits: what the model is offered. */
  edited: z.array(ToolSpec),
  conflicts: z.array(Conflict),
  findings: z.array(Finding),
  /** Estimated tokens of each edited tool's definition, by id. */
  tokens: z.record(z.string(), z.number()),
});
export type Analysis = z.infer<typeof Analysis>;

/** One call of one tool, with no model. Arguments that have `issues` reach no handler. */
export const ToolTrial = z.object({
  issues: z.array(Issue),
  reply: HandlerReply.optional(),
  handler: HandlerKind,
  logs: z.array(z.object({ level: z.enum(["log", "warn", "error"]), text: z.string() })),
  notices: z.array(Notice),
  durationMs: z.number(),
});
export type ToolTrial = z.infer<typeof ToolTrial>;
