import type { Case } from "@/lib/domain/case";
import type { Edit } from "@/lib/domain/edit";
import type { ModelSettings } from "@/lib/domain/model";
import type { ToolSpec } from "@/lib/domain/tool";
import type { Mistake } from "../causes";

/** All that a rule knows. No held-out case is in it. */
export type Evidence = {
  /** With the changes that have been kept so far. */
  tools: ToolSpec[];
  system: string;
  model: ModelSettings;
  mistakes: Mistake[];
  cases: Case[];
  /** The cases whose words may go into a text. */
  quotable: Case[];
  /** Asks the rewriter for a description of `name`. Left out if there is none. */
  rewrite?: (prompt: string, name: string, questions: string[]) => Promise<string | undefined>;
};

export type Proposal = {
  title: string;
  edits: Edit[];
  /** What it is meant to mend. */
  mistakes: Mistake[];
  /** Set if it changes only how this tool is called. It is then judged on that tool's cases. */
  toolId?: string;
};

/** A kind of change. None is reliably good, so whatever a rule proposes is tried on the model. */
export type Rule = {
  id: string;
  /** What it tries, for the list of attempts. */
  title: string;
  /** It copies words from `quotable` cases, so fixing those shows nothing. */
  quotes?: boolean;
  /** It is tried after the rounds, by cross-validation, and may quote every case. It gives one proposal at most. */
  isCrossValidated?: boolean;
  /** It is a setting of the agent, which no patch of the tools can carry. */
  needsCode?: boolean;
  /** It changes names, schemas or the order of tools, and not only texts. */
  changesCode?: boolean;
  propose: (evidence: Evidence) => Proposal[] | Promise<Proposal[]>;
};
