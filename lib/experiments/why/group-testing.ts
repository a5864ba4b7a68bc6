import type { Cause, Piece } from "@/lib/domain/why";
import type { Prober } from "./prober";

/** A smaller change in a probability is within what any rewording does. */
const LEAST_EFFECT = 0.02;
/** Words stand for their sentence while they have this much of its effect. */
const MOST_OF_THE_EFFECT = 0.6;
const FEWEST_WORDS = 2;

function halves<Item>(items: Item[]): [Item[], Item[]] {
  const middle = Math.ceil(items.length / 2);
  return [items.slice(0, middle), items.slice(middle)];
}

/** The pieces that matter alone. A group with no effect costs one call, and any other is halved. */
export async function* causesAmong(
  pieces: Piece[],
  prober: Prober,
  leastEffect = LEAST_EFFECT,
): AsyncGenerator<Cause> {
  const [only, ...others] = pieces;
  if (!only) return;
  const { effect, flips, called } = await prober.without(pieces);
  if (!flips && Math.abs(effect) < leastEffect) return;
  if (others.length === 0) yield { ...only, effect, without: called };
  else for (const half of halves(pieces)) yield* causesAmong(half, prober, leastEffect);
}

/**
 * Of pieces that together meet the goal, a set from which none can be spared (Junker's QuickXplain).
 * It finds two sentences that say the same, of which neither matters alone.
 */
export async function fewestNeeded(
  pieces: Piece[],
  meetsGoal: (pieces: Piece[]) => Promise<boolean>,
  taken: Piece[] = [],
): Promise<Piece[]> {
  if (pieces.length <= 1) return pieces;
  const [front, back] = halves(pieces);
  if (await meetsGoal([...taken, ...front])) return fewestNeeded(front, meetsGoal, taken);
  const ofBack = await fewestNeeded(back, meetsGoal, [...taken, ...front]);
  const more = [...taken, ...ofBack];
  return (await meetsGoal(more))
    ? ofBack
    : [...(await fewestNeeded(front, meetsGoal, more)), ...ofBack];
}

/** Halves a sentence for as long as one half has most of its effect. */
export async function decidingWords(cause: Cause, prober: Prober): Promise<Cause["words"]> {
  const { kind, tool, parameter, start: offset = 0 } = cause;
  let words = [...cause.text.matchAll(/\S+/g)];
  let found: Cause["words"];
  while (words.length > FEWEST_WORDS) {
    const before = words;
    for (const half of halves(before)) {
      const start = half[0]?.index ?? 0;
      const text = cause.text.slice(
        start,
        (half.at(-1)?.index ?? 0) + (half.at(-1)?.[0].length ?? 0),
      );
      const piece = { kind, tool, parameter, text, start: offset + start };
      const { effect } = await prober.without([piece]);
      if (effect < MOST_OF_THE_EFFECT * cause.effect) continue;
      [words, found] = [half, { text, start }];
      break;
    }
    if (words === before) break;
  }
  return found;
}
