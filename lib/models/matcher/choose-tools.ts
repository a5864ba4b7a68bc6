import type { ToolSpec } from "@/lib/domain/tool";
import { createRanker, type Ranker } from "@/lib/similarity/rank";
import { isAction } from "@/lib/similarity/synonyms";
import { keywordsOf, stemOf } from "@/lib/similarity/words";
import { fits, vocabularyOf } from "./fit";
import { withoutMessages } from "./mentions";

/** A tool, with the parts of the question that it is to serve. */
export type Choice = { tool: ToolSpec; clauses: string[] };

const CLAUSE_START = /(?<=[.?!;]\s)|(?<=,\s)|(?<=\s)(?=(?:and|then|plus|as well as)\s)/gi;
const JOINED =
  /^\W*(?:and|also|then|plus|as well as|additionally|finally|lastly|next|after that)\b/i;
/** How many times the score of the tools already taken a further one needs, by where its word stands. */
const LEAD = { name: 2, purpose: 5 };

const rankers = new WeakMap<ToolSpec[], Ranker>();

/** The best tool for the question, and one more for each clause that asks for something else. */
export function chooseTools(
  question: string,
  tools: ToolSpec[],
  { mustChoose }: { mustChoose: boolean },
): Choice[] {
  const rank = rankers.get(tools) ?? createRanker(tools);
  rankers.set(tools, rank);
  const request = withoutMessages(question);
  const main =
    bestFit(request, rank) ??
    bestFit(question, rank) ??
    (mustChoose ? rank(question)[0]?.tool : undefined);
  if (!main) return [];

  const clauses = clausesOf(question, request);
  const lastJoined = clauses.findLastIndex(({ asked }) => JOINED.test(asked));
  const owners: (ToolSpec | undefined)[] = [];
  clauses.forEach(({ asked }, at) => {
    const taken = [main, ...owners.filter((owner) => owner !== undefined)];
    owners.push(at <= lastJoined ? ownerOf(asked, rank, taken) : undefined);
  });
  if (!owners.includes(main)) return [{ tool: main, clauses: clauses.map(({ text }) => text) }];

  const choices = new Map<ToolSpec, string[]>();
  let owner = owners.find(Boolean) ?? main;
  clauses.forEach(({ text }, at) => {
    owner = owners[at] ?? owner;
    choices.set(owner, [...(choices.get(owner) ?? []), text]);
  });
  return [...choices].map(([tool, texts]) => ({ tool, clauses: texts }));
}

function bestFit(text: string, rank: Ranker): ToolSpec | undefined {
  const best = rank(text)[0]?.tool;
  return best && fits(best, text) ? best : undefined;
}

/** Cuts where the request does, so that a quoted message stays in one piece. */
function clausesOf(question: string, request: string): { text: string; asked: string }[] {
  let end = 0;
  return request.split(CLAUSE_START).map((asked) => {
    end += asked.length;
    return { text: question.slice(end - asked.length, end), asked };
  });
}

/** A tool not yet taken must clearly beat those that are, on a word that none of them has. */
function ownerOf(clause: string, rank: Ranker, taken: ToolSpec[]): ToolSpec | undefined {
  const ranking = rank(clause);
  const [best] = ranking;
  const rival = ranking.find(({ tool }) => taken.includes(tool));
  if (!best || !rival) return undefined;
  const isNew =
    (part: "name" | "purpose") =>
    (stem: string): boolean =>
      vocabularyOf(best.tool)[part].has(stem) &&
      !taken.some((tool) => vocabularyOf(tool)[part].has(stem));
  const stems = keywordsOf(clause).map(stemOf);
  const isNamed = stems.some(isNew("name"));
  const isDescribed = stems.filter((stem) => !isAction(stem)).some(isNew("purpose"));
  const lead = isNamed ? LEAD.name : isDescribed ? LEAD.purpose : Number.POSITIVE_INFINITY;
  if (best.score > Math.max(rival.score, 0.01) * lead && fits(best.tool, clause)) return best.tool;
  return fits(rival.tool, clause) ? rival.tool : undefined;
}
