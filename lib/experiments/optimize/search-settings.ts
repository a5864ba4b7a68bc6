import type { Case } from "@/lib/domain/case";
import type { Edit, EditOf } from "@/lib/domain/edit";
import type { Change } from "@/lib/domain/optimization";
import { targetOf } from "@/lib/models/providers";
import { applyVariant, type Editable } from "@/lib/schema/apply-variant";
import { describeEdit } from "@/lib/schema/edit-text";
import { bestFirst, createScorer, type Questions } from "@/lib/similarity/rank";
import { describeCauses, isAboutArgument, type Mistake, mistakesIn } from "./causes";
import { editsOf } from "./changes";
import { effectOn, netOf } from "./outcomes";
import { casesByTool } from "./rules/questions";
import type { Best, Search } from "./search";

const COUNTS = [1, 2, 3, 5, 10, 20];
const MOST_COUNTS_TRIED = 2;
const MOST_QUESTIONS_A_TOOL = 30;
const MOST_CASES = 60;
/** A longer shortlist is not tried once a shorter one holds this share of the right tools. */
const ENOUGH_RECALL = 0.9;

function questionsIn(cases: Case[]): Questions {
  return Object.fromEntries(
    [...casesByTool(cases)].map(([id, own]) => [
      id,
      own.slice(0, MOST_QUESTIONS_A_TOOL).map(({ prompt }) => prompt),
    ]),
  );
}

/** The sizes that are worth a model's time, found without one: how often would each hold the right tools? */
function countsFor(
  { tools }: Editable,
  questions: Questions,
  cases: Case[],
  passed: number,
): number[] {
  const scoresFor = createScorer(tools, questions);
  const ranked = cases.map(({ prompt, expect }) => {
    const ids = bestFirst(tools, scoresFor(prompt)).flatMap(({ tool, score }) =>
      score > 0 ? tool.id : [],
    );
    return Math.max(0, ...expect.map(({ tool }) => ids.indexOf(tool) + 1 || Infinity));
  });
  const held = (count: number): number => ranked.filter((rank) => rank <= count).length;
  const useful = COUNTS.filter((count) => count < tools.length && held(count) > passed);
  const enough = useful.findIndex((count) => held(count) >= ENOUGH_RECALL * cases.length);
  return useful.slice(0, enough + 1 || undefined).slice(-MOST_COUNTS_TRIED);
}

/** Tries the settings that need a line of the user's code, on top of the best changes. */
export async function searchSettings(search: Search, best: Best, kept: Change[]): Promise<void> {
  const { learning, choosing, state } = search;
  const agent = applyVariant(search.start, editsOf(best.changes));
  const cases = choosing.slice(0, MOST_CASES);
  let before = best.outcomes;

  async function keepBest(
    edits: Edit[],
    mistakes: Mistake[],
    final = (edit: Edit) => edit,
  ): Promise<void> {
    if (mistakes.length === 0) return;
    const tried = [];
    for (const edit of edits) {
      state.message = `Trying a setting that needs code: ${describeEdit(edit).toLowerCase()}`;
      const after = await search.measure([...editsOf([...best.changes, ...kept]), edit], cases);
      const effect = effectOn(cases, before, after);
      const counts = {
        cases: cases.length,
        fixed: effect.fixed.length,
        broke: effect.broke.length,
      };
      const attempt = { title: describeEdit(edit), ...counts, isKept: false };
      state.attempts?.push(attempt);
      tried.push({ edit: final(edit), after, attempt, ...effect });
    }
    // Of two that gain as much, the later and larger one leaves out fewer tools.
    const winner = tried.toSorted((a, b) => netOf(a) - netOf(b)).at(-1);
    if (!winner || netOf(winner) <= 0) return;
    winner.attempt.isKept = true;
    before = winner.after;
    kept.push({
      rule: winner.edit.kind,
      title: describeEdit(winner.edit),
      cause: describeCauses(mistakes),
      edits: [winner.edit],
      fixed: winner.fixed.map(({ prompt }) => prompt),
      broke: winner.broke.map(({ prompt }) => prompt),
      closer: winner.closer.length,
      addedTokens: 0,
    });
  }

  const mistakes = await mistakesIn(before, cases);
  const malformed = mistakes.filter(({ kind }) => kind === "malformed");
  const hasStrictMode = targetOf({ ...agent.model, strict: true }) !== targetOf(agent.model);
  if (hasStrictMode) await keepBest([{ kind: "strict" }], malformed);

  const questions = questionsIn(learning);
  const wrongTools = mistakes.filter((each) => !isAboutArgument(each) && each.kind !== "malformed");
  const rightTools = cases.length - new Set(wrongTools.map(({ test }) => test)).size;
  const shortlists = countsFor(agent, questions, cases, rightTools).map(
    (count): EditOf<"shortlist"> => ({ kind: "shortlist", count, questions }),
  );
  const all = questionsIn([...learning, ...choosing]);
  await keepBest(shortlists, wrongTools, (edit) =>
    edit.kind === "shortlist" ? { ...edit, questions: all } : edit,
  );
}
