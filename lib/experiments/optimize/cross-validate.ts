import type { Case } from "@/lib/domain/case";
import type { Edit } from "@/lib/domain/edit";
import type { Change } from "@/lib/domain/optimization";
import { applyVariant } from "@/lib/schema/apply-variant";
import { groupBy } from "@/lib/utils/collections";
import { mistakesIn } from "./causes";
import { changeOf, clash, editsOf } from "./changes";
import { effectOn, netOf, type Outcomes } from "./outcomes";
import { attemptOf } from "./race";
import type { Proposal, Rule } from "./rules/rule";
import type { Best, Search } from "./search-state";

const FOLDS = 3;
const MOST_TESTED_IN_FOLD = 60;
/** Any new prompt flips about this share of the cases, so a smaller gain would cost a whole pass and not show. */
const FEWEST_ANSWERED_SHARE = 0.06;

/** `edits` are those kept so far, as made without this fold's own cases. */
type Fold = { tested: Case[]; others: Case[]; edits: Edit[] };

/** Paraphrases stay in one fold, and each tool's questions are spread over all of them. */
function foldsOf(cases: Case[], edits: Edit[]): Fold[] {
  const toolOf = ([first]: Case[]): string => first?.expect[0]?.tool ?? "";
  const groups = [...groupBy(cases, ({ group, id }) => group ?? id).values()];
  const sorted = groups.sort((a, b) => toolOf(a).localeCompare(toolOf(b), "en"));
  return Array.from({ length: FOLDS }, (_, fold) => {
    const own = new Set(sorted.filter((_, at) => at % FOLDS === fold).flat());
    const tested = cases.filter((test) => own.has(test)).slice(0, MOST_TESTED_IN_FOLD);
    return { tested, others: cases.filter((test) => !own.has(test)), edits };
  });
}

/**
 * Tries the rules that learn from the questions, each on top of those before it. They gain with
 * every question that they are given, so none is set aside for good: each fold is tested with what
 * was learned from the others. A rule that wins then learns from all the cases.
 */
export async function crossValidate(
  search: Search,
  cases: Case[],
  best: Best,
  onWin: (change: Change) => void,
): Promise<void> {
  const { start, state } = search;
  const kept = [...best.changes];
  let folds = foldsOf(cases, editsOf(kept));
  let before = best.outcomes;

  async function propose(
    rule: Rule,
    edits: Edit[],
    quotable: Case[],
  ): Promise<Proposal | undefined> {
    const { tools, system, model } = applyVariant(start, edits);
    const mistakes = await mistakesIn(before, cases);
    return (await rule.propose({ tools, system, model, mistakes, cases, quotable }))[0];
  }

  for (const rule of search.rules.filter(({ isCrossValidated }) => isCrossValidated)) {
    const whole = await propose(rule, editsOf(kept), cases);
    const learned = kept.slice(best.changes.length);
    if (!whole || learned.some((change) => clash(change, whole))) continue;
    const answered = new Set(whole.mistakes.map(({ test }) => test));
    if (answered.size < cases.length * FEWEST_ANSWERED_SHARE) continue;
    state.message = `Learning from the questions: ${rule.title}`;
    const after: Outcomes = new Map();
    const next: Fold[] = [];
    const effectSoFar = () => effectOn(cases, before, after);
    for (const fold of folds) {
      if (next.length === FOLDS - 1 && netOf(effectSoFar()) < 0) break;
      const edits = editsOf([
        fold,
        (await propose(rule, fold.edits, fold.others)) ?? { edits: [] },
      ]);
      for (const [id, outcome] of await search.measure(edits, fold.tested)) after.set(id, outcome);
      next.push({ ...fold, edits });
    }
    const effect = effectSoFar();
    const isKept =
      next.length === FOLDS && netOf(effect) > 0 && effect.fixed.length > effect.broke.length;
    state.attempts?.push({ ...attemptOf(rule, after.size, effect), isKept });
    if (!isKept) continue;
    const change = changeOf(
      { ...whole, ...effect, rule, gain: netOf(effect), madeUp: 0 },
      kept,
      start,
    );
    kept.push(change);
    onWin(change);
    folds = next;
    before = new Map([...before, ...after]);
  }
}
