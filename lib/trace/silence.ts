import { formatDuration } from "./format";

/** A shorter pause in a model's output is ordinary, and is not pointed out. */
export const NOTABLE_SILENCE_MS = 5_000;

export function describeSilence(ms: number): string | undefined {
  if (ms < NOTABLE_SILENCE_MS) return undefined;
  return `The provider has been silent for ${formatDuration(Math.floor(ms / 1000) * 1000)}.`;
}
