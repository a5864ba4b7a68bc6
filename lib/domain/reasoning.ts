/** How hard a model thinks before it answers, from least to most. Each provider gets its own form of it. */
export const REASONING_LEVELS = [
  "none",
  "minimal",
  "low",
  "medium",
  "high",
  "xhigh",
  "max",
] as const;

export type Reasoning = (typeof REASONING_LEVELS)[number];
