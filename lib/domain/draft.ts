export const NEEDS_AN_LLM =
  "Drafting needs an LLM: the built-in matcher matches words, and cannot write questions. Choose a hosted or a local model.";

export const DRAFT_KINDS = ["ordinary", "near-miss", "no-tool"] as const;
export type DraftKind = (typeof DRAFT_KINDS)[number];

export const QUESTIONS_PER_BATCH = 3;
