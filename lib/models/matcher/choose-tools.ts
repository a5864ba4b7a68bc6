import type { ToolSpec } from "@/lib/domain/tool";
import type { RankedTool } from "@/lib/similarity/rank";
import { isAction } from "@/lib/similarity/synonyms";
import { keywordsOf, stemOf } from "@/lib/similarity/words";
import { fits, isWebSearch, vocabularyOf } from "./fit";
import { withoutMessages } from "./mentions";
import { rankForCall } from "./rank-for-call";

/** A tool, with the clauses of the question that it answers. */
type ChosenTool = { tool: ToolSpec; clauses: string[]; runnerUp?: ToolSpec };

const CLAUSE_START = /(?<=[.?!;,]\s)|(?<=\s)(?=(?:and|then|plus|as well as)\s)/gi;
const JOINED =
  /^\W*(?:and|also|then|plus|as well as|additionally|finally|lastly|next|after that)\b/i;
const MAX_CLAUSES = 30;
const ASKS_A_FACT = /^\W*(?:who|what|when|where|which|why)\b(?!.*\byour?\b)/i;
/** To be added, a tool must score this many times higher than those already chosen, by where the word matched. */
const REQUIRED_LEAD = { name: 2, purpose: 5 };

/** The best tool for the question, and one more for each clause that asks for something else. */
export function chooseTools(
  question: string,
  tools: ToolSpec[],
  { mustChoose }: { mustChoose: boolean },
): ChosenTool[] {
  const request = withoutMessages(question);
  const main = mainChoice(question, request, tools, mustChoose);
  if (!main) return [];

  const clauses = clausesOf(question, request);
  const lastJoined = clauses.findLastIndex(({ asked }, at) => at > 0 && JOINED.test(asked));
  const owners: (ToolSpec | undefined)[] = [];
  for (const { asked } of clauses.slice(0, lastJoined + 1)) {
    const taken = [main.tool, ...owners.filter((owner) => owner !== undefined)];
    owners.push(toolForClause(asked, rankForCall(tools, asked), taken));
  }
  if (!owners.includes(main.tool)) return [{ ...main, clauses: clauses.map(({ text }) => text) }];

  const choices = new Map<ToolSpec, string[]>();
  let owner = owners.find(Boolean) ?? main.tool;
  clauses.forEach(({ text }, at) => {
    owner = owners[at] ?? owner;
    choices.set(owner, [...(choices.get(owner) ?? []), text]);
  });
  return [...choices].map(([tool, texts]) => ({ tool, clauses: texts }));
}

function mainChoice(
  question: string,
  request: string,
  tools: ToolSpec[],
  mustChoose: boolean,
): Omit<ChosenTool, "clauses"> | undefined {
  for (const text of new Set([request, question])) {
    const [best, next] = rankForCall(tools, text);
    if (best && (fits(best.tool, text) || (mustChoose && text === question))) {
      return { tool: best.tool, runnerUp: next && next.score > 0 ? next.tool : undefined };
    }
  }
  const tool = ASKS_A_FACT.test(question) ? tools.find(isWebSearch) : undefined;
  return tool && { tool };
}

/** Splits the question at the same places as `request`, so that a quoted message is never split. */
function clausesOf(question: string, request: string): { text: string; asked: string }[] {
  let end = 0;
  const pieces = request.split(CLAUSE_START);
  if (pieces.length > MAX_CLAUSES) pieces.push(pieces.splice(MAX_CLAUSES).join(""));
  return pieces.map((asked) => {
    end += asked.length;
    return { text: question.slice(end - asked.length, end), asked };
  });
}

/** A further tool must clearly beat those already chosen, on a word that none of them has. */
function toolForClause(
  clause: string,
  ranking: RankedTool[],
  taken: ToolSpec[],
): ToolSpec | undefined {
  const [best] = ranking;
  const rival = ranking.find(({ tool }) => taken.includes(tool));
  if (!best || !rival) return undefined;
  const stems = keywordsOf(clause).map(stemOf);
  const leadsOn = (part: keyof typeof REQUIRED_LEAD, words: string[]): boolean =>
    best.score > rival.score * REQUIRED_LEAD[part] &&
    words.some(
      (stem) =>
        vocabularyOf(best.tool)[part].has(stem) &&
        !taken.some((tool) => vocabularyOf(tool)[part].has(stem)),
    );
  const subjects = stems.filter((stem) => !isAction(stem));
  const leads = leadsOn("name", stems) || leadsOn("purpose", subjects);
  return [...(leads ? [best.tool] : []), rival.tool].find((tool) => fits(tool, clause));
}
