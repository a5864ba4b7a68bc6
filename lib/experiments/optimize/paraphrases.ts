import type { Case } from "@/lib/domain/case";
import { keywordsOf, stemOf, wordsOf } from "@/lib/similarity/words";
import { groupBy } from "@/lib/utils/collections";

/** The share of their words that two questions must have in common to count as one. */
const NEAR = 0.7;
/** How many earlier questions each word leads to. It keeps the search linear, however alike they are. */
const MOST_HOLDERS = 50;

/** Numbers and grammar are left out, so "Refund order 17" is "Please refund order 23". */
function wordingOf(prompt: string): Set<string> {
  const keywords = keywordsOf(prompt);
  const words = keywords.length > 0 ? keywords : wordsOf(prompt);
  return new Set(words.length > 0 ? words.map(stemOf) : [prompt]);
}

function overlap(a: Set<string>, b: Set<string>): number {
  let shared = 0;
  for (const stem of a) if (b.has(stem)) shared += 1;
  return shared / (a.size + b.size - shared);
}

/** Pairs of positions whose wording is nearly the same. */
export function* nearDuplicates(prompts: string[]): Generator<[number, number]> {
  const wordings = prompts.map(wordingOf);
  const counts = new Map<string, number>();
  for (const wording of wordings) {
    for (const stem of wording) counts.set(stem, (counts.get(stem) ?? 0) + 1);
  }
  const rarestFirst = (a: string, b: string): number =>
    (counts.get(a) ?? 0) - (counts.get(b) ?? 0) || (a < b ? -1 : 1);
  const holders = new Map<string, { at: number; wording: Set<string> }[]>();
  for (const [at, wording] of wordings.entries()) {
    // Two questions that overlap enough must share one of their rarest few words.
    const rarest = wording.size - Math.ceil(wording.size * NEAR) + 1;
    const seen = new Set<number>();
    for (const stem of [...wording].sort(rarestFirst).slice(0, rarest)) {
      const earlier = holders.get(stem) ?? [];
      for (const other of earlier) {
        if (!seen.has(other.at) && overlap(wording, other.wording) >= NEAR) yield [other.at, at];
        seen.add(other.at);
      }
      holders.set(stem, [...earlier.slice(1 - MOST_HOLDERS), { at, wording }]);
    }
  }
}

/** Cases that say the same, by their `group` or by their wording, however long the chain between them. */
export function paraphraseSets(cases: Case[]): Case[][] {
  const leaders = cases.map((_, at) => at);
  function leaderOf(start: number): number {
    let at = start;
    while (leaders[at] !== at) at = leaders[at] = leaders[leaders[at] ?? at] ?? at;
    return at;
  }
  function join(a: number, b: number): void {
    leaders[leaderOf(b)] = leaderOf(a);
  }

  const firsts = new Map<string, number>();
  for (const [at, { group }] of cases.entries()) {
    if (!group) continue;
    join(firsts.get(group) ?? at, at);
    firsts.set(group, at);
  }
  for (const [a, b] of nearDuplicates(cases.map(({ prompt }) => prompt))) join(a, b);

  return [...groupBy(cases, (_, at) => leaderOf(at)).values()];
}
