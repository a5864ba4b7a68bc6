import { sum } from "simple-statistics";
import type { Case } from "@/lib/domain/case";
import type { ToolSpec } from "@/lib/domain/tool";
import { vocabularyOf } from "@/lib/models/matcher/fit";
import { keywordsOf, stemOf } from "@/lib/similarity/words";
import { memoized } from "@/lib/utils/collections";
import type { Lesson, Rewriter } from "./lessons";
import { type QuestionTopic, topicsOf } from "./topics";

const MOST_TOPICS = 10;
const MOST_QUESTIONS = 200;
/** The share of the questions with a word that must be the tool's own, for the word to point to it. */
const TELLING = 0.5;

const either = new Intl.ListFormat("en-GB", { type: "disjunction" });
const all = new Intl.ListFormat("en-GB");
const topicsIn = memoized((test: Case): QuestionTopic[] => topicsOf(test.prompt));
const stemsIn = memoized((test: Case): Set<string> => new Set(keywordsOf(test.prompt).map(stemOf)));

/** How many of the questions have each of these stems. Paraphrases count as one. */
function countIn(cases: Case[], stems: Set<string>): (stem: string) => number {
  const holders = new Map([...stems].map((stem) => [stem, new Set<string>()]));
  for (const test of cases) {
    for (const stem of stemsIn(test)) holders.get(stem)?.add(test.group ?? test.id);
  }
  return (stem) => holders.get(stem)?.size ?? 0;
}

function isSaidBy(tools: ToolSpec[], stem: string): boolean {
  return tools.some((tool) => vocabularyOf(tool).purpose.has(stem));
}

/**
 * How strongly each word indicates this tool, from -1 up. A use in another tool's question or
 * description lowers it.
 */
function worthsOf(
  { missed, own, foreign, others }: Lesson,
  stems: Set<string>,
): Map<string, number> {
  const [inOwn, inForeign] = [countIn(own, stems), countIn(foreign, stems)];
  const inFailing = countIn(
    missed.map(({ test }) => test),
    stems,
  );
  return new Map(
    [...stems].map((stem) => {
      const share = inOwn(stem) / (inOwn(stem) + inForeign(stem) + Number(isSaidBy(others, stem)));
      return [stem, share > TELLING ? (inOwn(stem) + inFailing(stem)) * share : share - 1];
    }),
  );
}

/** Topics that several questions share, the most telling first, and then one for each failing question that still has none. */
function chooseTopics(lesson: Lesson): QuestionTopic[] {
  const { tool, original, missed, own } = lesson;
  const said = new Set(vocabularyOf({ ...tool, description: original }).purpose);
  // Where several tools are expected, nothing says which words were meant for this one.
  const questions = [...new Set([...missed.map(({ test }) => test), ...own])]
    .filter(({ expect }) => new Set(expect.map((call) => call.tool)).size === 1)
    .slice(0, MOST_QUESTIONS);
  const asked = questions.flatMap((test) => topicsIn(test).map((topic) => ({ ...topic, test })));
  const stems = new Set(asked.flatMap(({ stems }) => stems));
  const worths = worthsOf(lesson, stems);
  const inOwn = countIn(own, stems);
  const isCovered = (test: Case): boolean =>
    [...stemsIn(test)].some((stem) => said.has(stem) && (worths.get(stem) ?? 0) > 0);
  function worthOf({ stems, kind, test }: (typeof asked)[number]): number {
    const fresh = stems.filter((stem) => !said.has(stem));
    const counts = (stem: string): boolean =>
      inOwn(stem) > 1 || kind === "action" || !isCovered(test);
    return (
      sum(fresh.map((stem) => Math.min(worths.get(stem) ?? 0, counts(stem) ? Infinity : 0))) /
      Math.sqrt(stems.length)
    );
  }

  const chosen: QuestionTopic[] = [];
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

function whenToUse(topics: QuestionTopic[], original: string): string | undefined {
  const uses = (["subject", "action"] as const).flatMap((kind) => {
    const texts = topics.filter((topic) => topic.kind === kind).map(({ text }) => text);
    return texts.length > 0
      ? `${kind === "subject" ? "asks about" : "wants to"} ${either.format(texts)}`
      : [];
  });
  const opening = /\buse (?:this|it) when\b/i.test(original) ? "Also use it" : "Use this";
  return uses.length > 0 ? `${opening} when the user ${uses.join(", or ")}.` : undefined;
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
  const use = missed.length > 0 ? whenToUse(chooseTopics(lesson), original) : undefined;
  if (!use && !result) return { text: original };
  const kept = original.trim().replace(/[\p{L}\p{N})]$/u, "$&.");
  return { text: [kept, use, result].filter(Boolean).join(" ") };
};
