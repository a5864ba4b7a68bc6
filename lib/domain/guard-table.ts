import type { GuardName, Guards } from "./guards";

/** A number that tunes a guard. `scale` is how many stored units make one shown. */
export type NumberSetting<Key extends string = string> = {
  key: Key;
  label: string;
  scale?: number;
  optional?: boolean;
};

export type GuardEntry = {
  [Name in GuardName]: {
    name: Name;
    label: string;
    hint: string;
    numberSettings?: NumberSetting<keyof Guards[Name] & string>[];
  };
}[GuardName];

const SECONDS = 1000;

const RETRY_DIALS: NumberSetting<keyof Guards["retry"]>[] = [
  { key: "attempts", label: "Attempts" },
  { key: "firstWaitMs", label: "First wait (s)", scale: SECONDS },
  { key: "longestWaitMs", label: "Longest wait (s)", scale: SECONDS },
];

export const GUARD_GROUPS: { title: string; guards: GuardEntry[] }[] = [
  {
    title: "Before a call",
    guards: [
      {
        name: "validation",
        label: "Validation",
        hint: "Invalid arguments go back to the model, and no handler sees them.",
      },
      {
        name: "inventedParameters",
        label: "Invented parameters",
        hint: "A parameter that the schema lacks makes the call invalid.",
      },
      {
        name: "repair",
        label: "Repair",
        hint: 'Makes lossless repairs, such as "10" for a number.',
      },
      {
        name: "nearestNames",
        label: "Nearest names",
        hint: "For an unknown tool name, tells the model the closest real names.",
      },
      {
        name: "repeatedCalls",
        label: "Repeated calls",
        hint: "Stops a call that is repeated and keeps getting the same result.",
        numberSettings: [{ key: "times", label: "Times allowed" }],
      },
      {
        name: "chaining",
        label: "Chaining",
        hint: "Orders dependent calls, and fills a parameter from another's result.",
      },
    ],
  },
  {
    title: "Running it",
    guards: [
      {
        name: "parallel",
        label: "Parallel calls",
        hint: "When this is off, the calls of a step run one at a time.",
        numberSettings: [{ key: "atOnce", label: "At once" }],
      },
      {
        name: "timeout",
        label: "Timeout",
        hint: "Gives up on an attempt that does not answer.",
        numberSettings: [{ key: "ms", label: "After (s)", scale: SECONDS }],
      },
      {
        name: "retry",
        label: "Retry",
        hint: "Retries transient errors, but never a write that may have taken effect.",
        numberSettings: RETRY_DIALS,
      },
      {
        name: "fallbacks",
        label: "Fallbacks",
        hint: "Tries a tool's fallback once the tool has failed.",
      },
      {
        name: "cache",
        label: "Cache",
        hint: "Reuses the results of tools that have caching turned on.",
      },
      {
        name: "resultSize",
        label: "Result size",
        hint: "Truncates a long result for the model. You still see all of it.",
        numberSettings: [{ key: "characters", label: "Characters" }],
      },
      {
        name: "resultChecks",
        label: "Result checks",
        hint: "Flags a result that is empty or fails its output schema.",
      },
    ],
  },
  {
    title: "The model",
    guards: [
      {
        name: "shortlist",
        label: "Shortlist",
        hint: "Sends only the relevant tools, and one that finds the rest. Not part of either preset.",
        numberSettings: [{ key: "tools", label: "Tools to send" }],
      },
      {
        name: "modelRetry",
        label: "Model retry",
        hint: "Waits and retries after a provider's rate limit or outage.",
        numberSettings: RETRY_DIALS,
      },
      {
        name: "nudge",
        label: "Nudge",
        hint: "Asks once more when the model describes a call instead of making it.",
      },
    ],
  },
];

export const LIMIT_SETTINGS: NumberSetting<keyof Guards["limits"]>[] = [
  { key: "steps", label: "Steps" },
  { key: "calls", label: "Calls" },
  { key: "depth", label: "Depth" },
  { key: "runMs", label: "Run time (s)", scale: SECONDS },
  { key: "costUsd", label: "Cost ($)", scale: 1, optional: true },
];

export const GUARDS: GuardEntry[] = GUARD_GROUPS.flatMap(({ guards }) => guards);
