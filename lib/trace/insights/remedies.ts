import type { Outcome } from "@/lib/domain/event";
import type { Cause } from "@/lib/domain/insights";

export type Remedy = {
  /** Follows the tool's name in a title. */
  problem: string;
  advice: string;
  tab?: NonNullable<Cause["place"]>["tab"];
};

/**
 * Calls that a person stopped or denied have no remedy. Those that were cut off, repeated or left
 * without a result are grouped by their diagnosis.
 */
export const REMEDIES: Partial<Record<Outcome, Remedy>> = {
  "invalid-arguments": {
    problem: "gets invalid arguments",
    advice: "Say in the parameter's description what it takes, with an example.",
    tab: "describe",
  },
  "malformed-json": {
    problem: "gets malformed arguments",
    advice: "Turn on strict mode in the model menu, or give the tool flatter parameters.",
  },
  "missing-dependency": {
    problem: "is called before the tool that it depends on",
    advice: "Say in its description which tool comes first.",
    tab: "describe",
  },
  cycle: {
    problem: "ends up calling itself",
    advice: "Break the cycle of tools that call each other.",
    tab: "source",
  },
  "over-limit": {
    problem: "runs into a limit",
    advice: "Look for a loop in these runs. If there is none, raise the limit under Guards.",
  },
  timeout: {
    problem: "times out",
    advice: "Give it a longer timeout or a fallback, or make it do less at a time.",
    tab: "run",
  },
  "tool-error": {
    problem: "fails",
    advice:
      "If the model could avoid this error, say in the description what must be true before the call. Otherwise fix the handler.",
    tab: "describe",
  },
  "unknown-tool": {
    problem: "is called, and there is no such tool",
    advice: "Add the tool, or say in the system prompt that there is none for this.",
  },
};

export const TEMPORARY_ERROR: Remedy = {
  problem: "fails",
  advice: "Such an error is often temporary. Retry it with a wait, or give the tool a fallback.",
  tab: "run",
};

export const REPAIRED: Remedy = {
  problem: "needs its arguments repaired",
  advice: "A guard saved these calls. Say in the parameter's description what it takes.",
  tab: "describe",
};

export const RETRIED: Remedy = {
  problem: "works only after a retry",
  advice: "Retries saved these calls, and made them slow. Cache it, or fix the handler.",
  tab: "run",
};
