import { distance } from "fastest-levenshtein";
import { stemsOf, wordsOf } from "./words";

const MIN_SIMILARITY = 0.3;
/** Edit distance is quadratic, and no real name is longer. */
const MAX_NAME_LENGTH = 200;

/** The real names that a wrong one most likely meant, best first. Empty if none is similar. */
export function nearestNames(name: string, names: string[], most = 3): string[] {
  const wrong = name.slice(0, MAX_NAME_LENGTH);
  return names
    .map((real) => ({
      real,
      similarity: (editSimilarity(wrong, real) + wordOverlap(wrong, real)) / 2,
    }))
    .filter(({ similarity }) => similarity >= MIN_SIMILARITY)
    .sort((a, b) => b.similarity - a.similarity)
    .slice(0, most)
    .map(({ real }) => real);
}

function editSimilarity(a: string, b: string): number {
  const lettersA = wordsOf(a).join("");
  const lettersB = wordsOf(b).join("");
  return 1 - distance(lettersA, lettersB) / Math.max(lettersA.length, lettersB.length, 1);
}

function wordOverlap(a: string, b: string): number {
  const stemsA = new Set(stemsOf(a));
  const stemsB = new Set(stemsOf(b));
  const shared = [...stemsA].filter((stem) => stemsB.has(stem)).length;
  return (2 * shared) / Math.max(stemsA.size + stemsB.size, 1);
}

/** A sentence to add to an error, with its leading space. Empty if no name is similar. */
export function didYouMean(name: string, names: string[]): string {
  const near = nearestNames(name, names);
  return near.length > 0 ? ` Did you mean ${near.join(" or ")}?` : "";
}
