// Chooses the tools to send with a question, by the weights in shortlist.json. It needs `npm install stemmer`.
// The weights come from the tools' texts and from known questions, so make that file again when those change.
import { stemmer } from "stemmer";
import file from "./shortlist.json" with { type: "json" };
import { queryTerms } from "./shortlist-terms";

type Data = {
  count: number;
  /** The tools' names, in the order in which they are sent. */
  tools: string[];
  /** For a tool's name, the tools whose results it needs. */
  needs: Record<string, string[]>;
  search: {
    name: string;
    description: string;
    parameters: object;
    atOnce: number;
    found: string;
    none: string;
  };
  forEarlierQuestion: number;
  maxQueryLength: number;
  wordPattern: string;
  stopWords: string[];
  synonyms: Record<string, string[]>;
  /** For each term, a weight for each tool that has it, by the tool's position. */
  weights: Record<string, Record<number, number>>;
};

const data = file as unknown as Data;
const weights = new Map(Object.entries(data.weights));
const synonyms = new Map(Object.entries(data.synonyms));
const needs = new Map(Object.entries(data.needs));

/** The model calls this when the right tool is not in its list. */
export const searchTool = data.search;

/** The names of the tools that match, the best first. */
export function rank(query: string): string[] {
  const words = (
    query.slice(0, data.maxQueryLength).normalize().match(new RegExp(data.wordPattern, "gu")) ?? []
  )
    .map((word) => word.toLowerCase())
    .filter((word) => !data.stopWords.includes(word) && !/^\p{N}/u.test(word));
  const stemOf = (word: string): string => (word.length > 40 ? word : stemmer(word));
  const terms = [...queryTerms(words, stemOf, (stem) => synonyms.get(stem) ?? [])];
  return data.tools
    .map((name, at) => ({
      name,
      score: terms.reduce(
        (sum, [term, weight]) => sum + weight * (weights.get(term)?.[at] ?? 0),
        0,
      ),
    }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ name }) => name);
}

type Shortlist = {
  /** The tools to send with the next step. */
  names: () => string[];
  /** The handler of the search tool. */
  search: (input: { query?: string }) => { found: string[]; message: string };
};

/** For one question. In a longer conversation, also give the question before it and the tools called so far. */
export function openShortlist(
  question: string,
  earlierQuestion = "",
  called: string[] = [],
): Shortlist {
  const sent = new Set([
    ...rank(question).slice(0, data.count),
    ...rank(earlierQuestion).slice(0, data.forEarlierQuestion),
    ...called,
  ]);
  return {
    names() {
      if (data.tools.length <= data.count) return data.tools;
      for (const name of sent) for (const needed of needs.get(name) ?? []) sent.add(needed);
      return [...data.tools.filter((name) => sent.has(name)), searchTool.name];
    },
    search({ query = "" }) {
      const found = rank(query)
        .filter((name) => !sent.has(name))
        .slice(0, searchTool.atOnce);
      for (const name of found) sent.add(name);
      return { found, message: found.length > 0 ? searchTool.found : searchTool.none };
    },
  };
}
