import type { Case } from "@/lib/domain/case";
import type { SplitPart } from "@/lib/domain/optimization";
import { InputError } from "@/lib/utils/errors";
import { plural } from "@/lib/utils/phrases";
import { seededRandom } from "@/lib/utils/random";
import { paraphraseSets } from "./paraphrases";

export type CaseSplit = Record<SplitPart, Case[]>;

/** Groups are assigned in this repeating order: 2/7 for learning, 2/7 for choosing, and 3/7 held out. */
const DEAL: SplitPart[] = [
  "learning",
  "heldOut",
  "choosing",
  "heldOut",
  "learning",
  "choosing",
  "heldOut",
];
/** A verdict needs at least six held-out questions, and this is the smallest total that gives six. */
const FEWEST_QUESTIONS = 14;

function firstOf(texts: string[]): string {
  return texts.toSorted()[0] ?? "";
}

/**
 * Paraphrases stay together, and each tool's questions are spread over the parts. The split
 * depends on the questions and the seed, never on their order or on how any of them fared.
 */
export function splitCases(cases: Case[], seed: number): CaseSplit {
  const sets = paraphraseSets(cases).map((set) => {
    const question = firstOf(set.map(({ prompt }) => prompt));
    const expected = set.map(({ expect }) => [...new Set(expect.map(({ tool }) => tool))].sort());
    const stratum = firstOf(expected.map((tools) => `${tools.length} ${tools.join(" ")}`));
    return { set, question, stratum, place: seededRandom(seed, "split", question)() };
  });
  if (sets.length < FEWEST_QUESTIONS) {
    const among = sets.length < cases.length ? `, since paraphrases count as one` : "";
    throw new InputError(
      `The optimizer needs at least ${FEWEST_QUESTIONS} different questions: some to learn from, some to choose by, and six that it never sees, for the verdict. ${plural(cases.length, "case")} ${cases.length === 1 ? "makes" : "make"} ${sets.length}${among}. Add ${FEWEST_QUESTIONS - sets.length} more; a verdict usually takes 100 or more.`,
    );
  }
  sets.sort((a, b) => a.stratum.localeCompare(b.stratum, "en") || a.place - b.place);
  const parts: CaseSplit = { learning: [], choosing: [], heldOut: [] };
  for (const [at, { set, question }] of sets.entries()) {
    // Near duplicates then count once in the verdict too, as declared paraphrases do.
    for (const test of set)
      parts[DEAL[at % DEAL.length] ?? "learning"].push({ ...test, group: question });
  }
  return parts;
}
