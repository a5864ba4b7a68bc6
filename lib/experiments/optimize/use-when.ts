import { sum } from "simple-statistics";
import type { Case } from "@/lib/domain/case";
import type { ToolSpec } from "@/lib/domain/tool";
import { vocabularyOf } from "@/lib/models/matcher/fit";
import { keywordsOf, stemOf } from "@/lib/similarity/words";
import type { Lesson, Rewriter } from "./lessons";
import { type Topic, topicsOf } from "./topics";

const MOST_TOPICS = 10;

const MOST_QUESTIONS = 200;
/** The share of the questions with a word that must be the tool's own, for the word to point to it. */
const TELLING = 0.5;

const either = new Intl.ListFormat("en-GB", { type: "disjunction" });
const all = new Intl.ListFormat("en-GB");
const stemSets = new WeakMap<Case, Set<string>>();

function stemsIn(test: Case): Set<string> {
  const stems = stemSets.get(test) ?? new Set(keywordsOf(test.prompt).map(stemOf));
  stemSets.set(test, stems);
  return stems;
}

/** Paraphrases count as one. */
function askedIn(cases: Case[], stem: string): number {
  const holders = cases.filter((test) => stemsIn(test).has(stem));
  return new Set(holders.map(({ group, id }) => group ?? id)).size;
}

function isSaidBy(tools: ToolSpec[], stem: string): boolean {
  return tools.some((tool) => vocabularyOf(tool).purpose.has(stem));
}

/** How much a word points to the tool, from -1 up. Another tool's description counts against it as a question does. */
function worthOfStem({ missed, own, foreign, others }: Lesson, stem: string): number {
  const mine = askedIn(own, stem);
  const share = mine / (mine + askedIn(foreign, stem) + Number(isSaidBy(others, stem)));
  const failing = missed.map(({ test }) => test);
  return share > TELLING ? (mine + askedIn(failing, stem)) * share : share - 1;
}

/** Topics that several questions share, the most telling first, and then one for each failing question that still has none. */
function chooseTopics(lesson: Lesson): Topic[] {
  const { tool, original, missed, own } = lesson;
  const said = new Set(vocabularyOf({ ...tool, description: original }).purpose);
  // Where several tools are expected, nothing says which words were meant for this one.
  const questions = [...new Set([...missed.map(({ test }) => test), ...own])]
    .filter(({ expect }) => new Set(expect.map((call) => call.tool)).size === 1)
    .slice(0, MOST_QUESTIONS);
  const asked = questions.flatMap((test) =>
    topicsOf(test.prompt).map((topic) => ({ ...topic, test })),
  );
  const stems = new Set(asked.flatMap(({ stems }) => stems));
  const worths = new Map([...stems].map((stem) => [stem, worthOfStem(lesson, stem)]));
  const isShared = new Map([...stems].map((stem) => [stem, askedIn(own, stem) > 1]));
  const isCovered = (test: Case): boolean =>
    [...stemsIn(test)].some((stem) => said.has(stem) && (worths.get(stem) ?? 0) > 0);
  function worthOf({ stems, kind, test }: (typeof asked)[number]): number {
    const fresh = stems.filter((stem) => !said.has(stem));
    const counts = (stem: string): boolean =>
      isShared.get(stem) || kind === "action" || !isCovered(test);
    return (
      sum(fresh.map((stem) => Math.min(worths.get(stem) ?? 0, counts(stem) ? Infinity : 0))) /
      Math.sqrt(stems.length)
    );
  }

  const chosen: Topic[] = [];
  while (chosen.length < MOST_TOPICS) {
    const values = asked.map(worthOf);
    const most = Math.max(...values);
    const best = asked[values.indexOf(most)];
    if (!best || !(most > 0)) break;
    chosen.push(best);
    for (const stem of best.stems) said.add(stem);
  }
  return chosen;
}

function useWhen(topics: Topic[]): string | undefined {
  const uses = (["subject", "action"] as const).flatMap((kind) => {
    const texts = topics.filter((topic) => topic.kind === kind).map(({ text }) => text);
    return texts.length > 0
      ? `${kind === "subject" ? "asks about" : "wants to"} ${either.format(texts)}`
      : [];
  });
  return uses.length > 0 ? `Use this when the user ${uses.join(", or ")}.` : undefined;
}

/** Fields that another tool already speaks of are left out, since they would invite a new confusion. */
function whatReturns({ tool, original, returns, others }: Lesson): string | undefined {
  const { all: said } = vocabularyOf({ ...tool, description: original });
  const fields = returns.filter((field) =>
    keywordsOf(field)
      .map(stemOf)
      .some((stem) => !said.has(stem) && !isSaidBy(others, stem)),
  );
  return fields.length > 0 ? `The result includes ${all.format(fields)}.` : undefined;
}

/** The rewriter that needs no LLM. It keeps the description, and adds what the tool returns and when to use it. */
export const addUseWhen: Rewriter = async (lesson) => {
  const { original, missed } = lesson;
  const result = whatReturns(lesson);
  const use = missed.length > 0 ? useWhen(chooseTopics(lesson)) : undefined;
  if (!use && !result) return { text: original };
  const kept = original.trim().replace(/[\p{L}\p{N})]$/u, "$&.");
  return { text: [kept, use, result].filter(Boolean).join(" ") };
};
