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
export const C = { lead: 1.5 };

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
  const main = rank(request)[0]?.tool;
  if (!main || !(mustChoose || fits(main, request))) return [];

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

/** Cuts where the request does, so that a quoted message stays in one piece. */
function clausesOf(question: string, request: string): { text: string; asked: string }[] {
  let end = 0;
  return request.split(CLAUSE_START).map((asked) => {
    end += asked.length;
    return { text: question.slice(end - asked.length, end), asked };
  });
}

/** A tool not yet taken must be named by the clause, and clearly beat those that are. */
function ownerOf(clause: string, rank: Ranker, taken: ToolSpec[]): ToolSpec | undefined {
  const ranking = rank(clause);
  const [best] = ranking;
  const rival = ranking.find(({ tool }) => taken.includes(tool));
  if (!best || !rival) return undefined;
  const stems = keywordsOf(clause).map(stemOf);
  const isNew = (stem: string): boolean =>
    vocabularyOf(best.tool).name.has(stem) &&
    !isAction(stem) &&
    !taken.some((tool) => vocabularyOf(tool).name.has(stem));
  if (best.score > rival.score * C.lead && stems.some(isNew)) return best.tool;
  return fits(rival.tool, clause) ? rival.tool : undefined;
}
