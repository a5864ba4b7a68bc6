import { distance } from "fastest-levenshtein";
import { stemsOf, wordsOf } from "./words";

const LEAST_LIKENESS = 0.3;
/** Edit distance is quadratic, and no real name is longer. */
const LONGEST_NAME = 200;

/** The real names that a wrong one most likely meant, best first. None if nothing is alike. */
export function nearestNames(name: string, names: string[], most = 3): string[] {
  const wrong = name.slice(0, LONGEST_NAME);
  return names
    .map((real) => ({ real, likeness: (spelling(wrong, real) + vocabulary(wrong, real)) / 2 }))
    .filter(({ likeness }) => likeness >= LEAST_LIKENESS)
    .sort((a, b) => b.likeness - a.likeness)
    .slice(0, most)
    .map(({ real }) => real);
}

function spelling(a: string, b: string): number {
  const lettersA = wordsOf(a).join("");
  const lettersB = wordsOf(b).join("");
  return 1 - distance(lettersA, lettersB) / Math.max(lettersA.length, lettersB.length, 1);
}

function vocabulary(a: string, b: string): number {
  const stemsA = new Set(stemsOf(a));
  const stemsB = new Set(stemsOf(b));
  const shared = [...stemsA].filter((stem) => stemsB.has(stem)).length;
  return (2 * shared) / Math.max(stemsA.size + stemsB.size, 1);
}

/** A sentence to add to a refusal, with its leading space. Empty if nothing is alike. */
export function didYouMean(name: string, names: string[]): string {
  const near = nearestNames(name, names);
  return near.length > 0 ? ` Did you mean ${near.join(" or ")}?` : "";
}
