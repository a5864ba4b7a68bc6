// Apart from the contracts in experiment-results.ts, so that the browser can use these without Zod.

export const FAILURE_LABELS = {
  "wrong-tool": "Wrong tool",
  "malformed-arguments": "Malformed arguments",
  "wrong-values": "Wrong values",
  "no-recovery": "Failed with no recovery",
  "no-call": "No call made",
  "needless-call": "Needless call",
  "wrong-order": "Wrong order",
  "wrong-answer": "Wrong answer",
  "missed-rubric": "Missed rubric (model-judged)",
  "shortlist-miss": "Shortlist miss",
} as const;
export type FailureClass = keyof typeof FAILURE_LABELS;

/**
 * These appear beside tool ids in the confusion matrix. No provider allows a tool with such a
 * name.
 */
export const NONE = "(none)";
export const INVENTED = "(invented)";
