import { sum } from "simple-statistics";
import type { Choice, Piece } from "@/lib/domain/why";
import { InputError } from "@/lib/utils/errors";
import { stringifyJson } from "@/lib/utils/json";
import type { Choose } from "./chooser";
import { shareOf } from "./odds";
import { type Question, withoutPieces } from "./pieces";

/** What taking some pieces away did. */
export type Probe = {
  pieces: Piece[];
  /** By how much the first choice's share fell. Below 0 if it rose. */
  effect: number;
  called: string | null;
  flips: boolean;
};

export class TooManyProbes extends InputError {}

export type Prober = {
  /** Asks once for each set of pieces. */
  without: (pieces: Piece[]) => Promise<Probe>;
  /** The smallest change first. */
  flipsSoFar: () => Probe[];
};

const sizeOf = ({ pieces }: Probe): number => sum(pieces.map(({ text }) => text.length));

export function createProber(
  question: Question,
  first: Choice,
  choose: Choose,
  most: number,
): Prober {
  const probes = new Map<string, Probe>();

  async function probe(pieces: Piece[]): Promise<Probe> {
    const smaller = withoutPieces(question, pieces);
    const choice = await choose(smaller);
    // A tool whose name was taken away is still that tool.
    const idIn = ({ tools }: Question, name: string | null): string | undefined =>
      tools.find((tool) => tool.name === name)?.id;
    const nameIn = ({ tools }: Question, id?: string): string | undefined =>
      tools.find((tool) => tool.id === id)?.name;
    const called = nameIn(question, idIn(smaller, choice.called)) ?? choice.called;
    const flips = called !== first.called;
    const before = shareOf(first.odds, first.called);
    const after = shareOf(
      choice.odds,
      nameIn(smaller, idIn(question, first.called)) ?? first.called,
    );
    // The matcher's choice does not follow from its scores alone.
    const isGraded = choice.measure === first.measure && !(flips && first.measure === "score");
    return { pieces, called, flips, effect: isGraded ? before - after : flips ? before : 0 };
  }

  return {
    async without(pieces) {
      const key = pieces
        .map((piece) => stringifyJson(piece))
        .sort()
        .join();
      if (!probes.has(key) && probes.size >= most) {
        throw new TooManyProbes(
          `The search ends after ${most} changes, and more were left to try.`,
        );
      }
      const found = probes.get(key) ?? (await probe(pieces));
      probes.set(key, found);
      return found;
    },
    flipsSoFar: () =>
      [...probes.values()].filter(({ flips }) => flips).sort((a, b) => sizeOf(a) - sizeOf(b)),
  };
}
