import type { Conflict } from "./edit";
import type { Finding } from "./finding";
import type { Notice } from "./notice";
import type { Problem } from "./source";
import type { Issue, ToolSpec } from "./tool";
import type { HandlerKind, HandlerReply } from "./toolbox";

/** What sources compile to. One broken tool is a problem here and hides no other. */
export type Compiled = {
  tools: ToolSpec[];
  problems: Problem[];
  /** By source id, for sources that use Zod. */
  zodVersions: Record<string, 3 | 4>;
};

/** All that the workbench shows about a project's tools as the user types. */
export type Analysis = Compiled & {
  /** `tools` after the active variant's edits: what the model is offered. */
  edited: ToolSpec[];
  conflicts: Conflict[];
  findings: Finding[];
  /** Estimated tokens of each edited tool's definition, by id. */
  tokens: Record<string, number>;
};

/** One call of one tool, with no model. Arguments that have `issues` reach no handler. */
export type ToolTrial = {
  issues: Issue[];
  reply?: HandlerReply;
  handler: HandlerKind;
  logs: { level: "log" | "warn" | "error"; text: string }[];
  notices: Notice[];
  durationMs: number;
};
