import type { Case } from "@/lib/domain/case";
import { keywordsOf, stemOf } from "@/lib/similarity/words";
import { groupBy, memoized, uniqueBy } from "@/lib/utils/collections";
import type { Evidence } from "./rule";

const LONGEST_QUOTED = 160;
/** An address, a link, a long number or a key. A description is sent with every user's requests. */
const PRIVATE = /\S@\S|:\/\/|\d(?:[ .-]?\d){8}|\b(?=[\w-]{0,40}\d)[\w-]{20}/;

export function isPrivate(text: string): boolean {
  return PRIVATE.test(text);
}

export function mayBeQuoted(text: string): boolean {
  return text.length <= LONGEST_QUOTED && !isPrivate(text);
}

/** By tool id, the cases that expect that tool alone. With a history, the question says too little. */
export const casesByTool = memoized((cases: Case[]) =>
  groupBy(
    cases.filter(({ expect, history, afterPrompt }) => {
      const isAlone = new Set(expect.map(({ tool }) => tool)).size === 1;
      return isAlone && !history?.length && !afterPrompt?.length;
    }),
    ({ expect }) => expect[0]?.tool,
  ),
);

/** A tool's questions, those that fail first, and then the shortest. Paraphrases come last. */
export function questionsOf(toolId: string, { quotable, mistakes }: Evidence): string[] {
  const failing = new Set(mistakes.map(({ test }) => test));
  const own = (casesByTool(quotable).get(toolId) ?? [])
    .filter(({ prompt }) => mayBeQuoted(prompt))
    .sort((a, b) => +failing.has(b) - +failing.has(a) || a.prompt.length - b.prompt.length);
  const different = uniqueBy(own, ({ group, id }) => group ?? id);
  return [...new Set([...different, ...own].map(({ prompt }) => prompt))];
}

/** Without names, which belong to one question, and whatever is quoted or looks private. */
const plainWordsOf = memoized(({ prompt }: Case): string[] => {
  const sentences = prompt.replace(/"[^"]*"/g, "").split(/[.!?:]\s+/);
  return sentences.flatMap((sentence) => {
    const words = sentence.trim().split(/\s+/);
    const isCapitalised = (at: number): boolean => /^\P{L}*\p{Lu}/u.test(words[at] ?? "");
    const isName = (at: number): boolean => isCapitalised(at) && (at > 0 || isCapitalised(1));
    const plain = words.filter((word, at) => !isName(at) && !/[\d@/]/.test(word));
    return keywordsOf(plain.join(" ")).filter((word) => word.length > 2);
  });
});

/** For each stem, the groups of paraphrases that have it. */
const usesOf = memoized((cases: Case[]) => {
  const uses = cases.flatMap((test) =>
    plainWordsOf(test).map((word) => ({ word, stem: stemOf(word), group: test.group ?? test.id })),
  );
  const once = uniqueBy(uses, ({ stem, group }) => `${stem} ${group}`);
  return groupBy(once, ({ stem }) => stem);
});

/** The words that point to a tool more than to all the others, the most telling first. */
export function tellingWords(toolId: string, cases: Case[]): string[] {
  const everywhere = usesOf(cases);
  return [...usesOf(casesByTool(cases).get(toolId) ?? [])]
    .map(([stem, uses]) => {
      const share = uses.length / (everywhere.get(stem)?.length ?? 1);
      return { word: uses[0]?.word ?? stem, share, worth: share * uses.length };
    })
    .filter(({ share }) => share > 0.5)
    .sort((a, b) => b.worth - a.worth)
    .map(({ word }) => word);
}
