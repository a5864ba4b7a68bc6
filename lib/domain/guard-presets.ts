import type { Guards } from "./guards";

/**
 * How long a provider may send nothing. A reasoning model can think for minutes before its first
 * token, and three attempts of this length still end within the presets' run time.
 */
export const MODEL_TIMEOUT_MS = 180_000;

function preset(on: boolean): Guards {
  return {
    validation: { on },
    inventedParameters: { on },
    repair: { on },
    nearestNames: { on },
    repeatedCalls: { on, times: 2 },
    timeout: { on, ms: 30_000 },
    parallel: { on, atOnce: 16 },
    retry: { on, attempts: 3, firstWaitMs: 500, longestWaitMs: 60_000 },
    fallbacks: { on },
    cache: { on },
    chaining: { on },
    resultSize: { on, characters: 20_000 },
    resultChecks: { on },
    nudge: { on },
    modelRetry: { on, attempts: 3, firstWaitMs: 1_000, longestWaitMs: 60_000 },
    // It can hide the right tool, so it stays off until chosen.
    shortlist: { on: false, tools: 10 },
    limits: { steps: 20, calls: 200, depth: 5, runMs: 600_000 },
  };
}

export const HARDENED: Guards = preset(true);
/** A simple agent loop with no guards. Only the limits stay, so that every run ends. */
export const NAIVE: Guards = preset(false);

export type PresetName = "Hardened" | "Naive" | "Custom";

/** The limits and the shortlist are not part of a preset. */
export function presetOf(guards: Guards): PresetName {
  const matches = ({ limits: _, shortlist: __, ...switches }: Guards): boolean =>
    Object.entries(switches).every(([name, settings]) => {
      const own: Record<string, unknown> = guards[name as keyof typeof switches];
      return Object.entries(settings).every(([key, value]) => own[key] === value);
    });
  if (matches(HARDENED)) return "Hardened";
  return matches(NAIVE) ? "Naive" : "Custom";
}
