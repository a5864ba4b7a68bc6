import type { GuardName, Guards } from "@/lib/domain/guards";

/** A number that tunes a guard. `scale` is how many stored units make one shown. */
export type Dial<Key extends string = string> = {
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
    dials?: Dial<keyof Guards[Name] & string>[];
  };
}[GuardName];

const SECONDS = 1000;

const RETRY_DIALS: Dial<keyof Guards["retry"]>[] = [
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
        hint: 'Mends what loses nothing, such as "10" for a number.',
      },
      {
        name: "nearestNames",
        label: "Nearest names",
        hint: "An unknown name gets the nearest real ones back.",
      },
      {
        name: "repeatedCalls",
        label: "Repeated calls",
        hint: "Stops the same call once it keeps getting the same result.",
        dials: [{ key: "times", label: "Times allowed" }],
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
        hint: "Off, the calls of a step run one by one.",
        dials: [{ key: "atOnce", label: "At once" }],
      },
      {
        name: "timeout",
        label: "Timeout",
        hint: "Gives up on an attempt that does not answer.",
        dials: [{ key: "ms", label: "After (s)", scale: SECONDS }],
      },
      {
        name: "retry",
        label: "Retry",
        hint: "Retries transient errors, but never a write that may have taken effect.",
        dials: RETRY_DIALS,
      },
      {
        name: "fallbacks",
        label: "Fallbacks",
        hint: "Tries a tool's fallback once the tool has failed.",
      },
      { name: "cache", label: "Cache", hint: "Reuses results of the tools that ask for it." },
      {
        name: "resultSize",
        label: "Result size",
        hint: "Cuts a long result for the model. You still see all of it.",
        dials: [{ key: "characters", label: "Characters" }],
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
        hint: "Sends only the relevant tools, and one that finds the rest. In neither preset.",
        dials: [{ key: "tools", label: "Tools to send" }],
      },
      {
        name: "modelRetry",
        label: "Model retry",
        hint: "Waits out a provider's rate limit or outage.",
        dials: RETRY_DIALS,
      },
      {
        name: "nudge",
        label: "Nudge",
        hint: "Asks once more when the model describes a call instead of making it.",
      },
    ],
  },
];

export const LIMIT_DIALS: Dial<keyof Guards["limits"]>[] = [
  { key: "steps", label: "Steps" },
  { key: "calls", label: "Calls" },
  { key: "depth", label: "Depth" },
  { key: "runMs", label: "Run time (s)", scale: SECONDS },
  { key: "costUsd", label: "Cost ($)", scale: 1, optional: true },
];
