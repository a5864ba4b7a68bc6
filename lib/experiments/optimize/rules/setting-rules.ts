// Candidates that need a line of the user's code.

import type { Case } from "@/lib/domain/case";
import type { Edit } from "@/lib/domain/edit";
import type { ToolSpec } from "@/lib/domain/tool";
import { targetOf } from "@/lib/models/providers";
import { describeEdit } from "@/lib/schema/edit-text";
import { bestFirst, createScorer, type Questions } from "@/lib/similarity/rank";
import { groupBy } from "@/lib/utils/collections";
import { isAboutChoice } from "../causes";
import { asProposal } from "./choice-rules";
import { casesByTool, isPrivate } from "./questions";
import type { Rule } from "./rule";
import { ownText } from "./sections";

const COUNTS = [1, 2, 3, 5, 10, 20];
const MOST_QUESTIONS_A_TOOL = 30;
/** For ranking each question by what the others teach, which needs no model. */
const RANKING_FOLDS = 10;

export const strictMode: Rule = {
  id: "strict",
  title: "Strict mode",
  isCrossValidated: true,
  needsCode: true,
  propose({ model, mistakes }) {
    if (targetOf({ ...model, strict: true }) === targetOf(model)) return [];
    const edit: Edit = { kind: "strict" };
    return asProposal(
      describeEdit(edit),
      [edit],
      mistakes.filter(({ kind }) => kind === "malformed"),
    );
  },
};

function questionsIn(cases: Case[]): Questions {
  const byTool = [...casesByTool(cases)].map(([id, own]) => {
    const questions = own.map(({ prompt }) => prompt).filter((prompt) => !isPrivate(prompt));
    return [id, questions.slice(0, MOST_QUESTIONS_A_TOOL)];
  });
  return Object.fromEntries(byTool);
}

/** For each case, how long a shortlist must be to hold its tools. */
function lengthsNeeded(tools: ToolSpec[], cases: Case[]): number[] {
  const groups = [...groupBy(cases, ({ group, id }) => group ?? id).values()];
  return Array.from({ length: RANKING_FOLDS }).flatMap((_, fold) => {
    const others = groups.filter((_, at) => at % RANKING_FOLDS !== fold).flat();
    const scoresFor = createScorer(tools, questionsIn(others));
    const own = groups.filter((_, at) => at % RANKING_FOLDS === fold).flat();
    return own.map(({ prompt, expect }) => {
      const matching = bestFirst(tools, scoresFor(prompt)).filter(({ score }) => score > 0);
      const placeOf = (id: string): number =>
        matching.findIndex(({ tool }) => tool.id === id) + 1 || Infinity;
      return Math.max(0, ...expect.map(({ tool }) => placeOf(tool)));
    });
  });
}

export const learnedShortlist: Rule = {
  id: "shortlist",
  title: "A shortlist that learns from the questions",
  isCrossValidated: true,
  needsCode: true,
  propose({ tools, cases, quotable, mistakes }) {
    const wrong = mistakes.filter((each) => isAboutChoice(each) || each.kind === "needless");
    if (wrong.length === 0) return [];
    const errorRate = new Set(wrong.map(({ test }) => test)).size / cases.length;
    // The descriptions may quote the very questions that are ranked here.
    const needed = lengthsNeeded(
      tools.map((tool) => ({ ...tool, description: ownText(tool.description) })),
      cases,
    );
    // A guess, so that only one length costs model calls: a short list loses right tools, and a long one keeps their rivals.
    const promiseOf = (count: number): number =>
      (needed.filter((length) => length <= count).length / cases.length) *
      (1 - errorRate * Math.sqrt((count - 1) / (tools.length - 1)));
    const [count] = COUNTS.filter((each) => each < tools.length).sort(
      (a, b) => promiseOf(b) - promiseOf(a),
    );
    if (!count || promiseOf(count) <= 1 - errorRate) return [];
    const edit: Edit = { kind: "shortlist", count, questions: questionsIn(quotable) };
    return asProposal(describeEdit(edit), [edit], wrong);
  },
};
