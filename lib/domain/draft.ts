import type { Case } from "./case";
import type { Spending } from "./experiment";

export const NEEDS_AN_LLM =
  "Drafting needs an LLM: the built-in matcher matches words, and cannot write questions. Choose a hosted or a local model.";

export type DraftKind = "ordinary" | "near-miss" | "no-tool";

/** What one request to the model came to, of `batches` in all. `spent` includes the earlier ones. */
export type DraftBatch = { kind: DraftKind; cases: Case[]; batches: number; spent: Spending };

export const QUESTIONS_A_BATCH = 3;
