import type { Case } from "@/lib/domain/case";
import { needsCode } from "@/lib/domain/edited-tool";
import type { Change, Score } from "@/lib/domain/optimization";
import { applyVariant } from "@/lib/schema/apply-variant";
import { withEdit } from "@/lib/schema/edits";
import { stringifyJson } from "@/lib/utils/json";
import { seededRandom, shuffled } from "@/lib/utils/random";
import { standInsOf } from "../results/compare";
import { standInText } from "../results/verdict-words";
import { mistakesIn } from "./causes";
import { changeOf, clash, editsOf } from "./changes";
import { crossValidate } from "./cross-validate";
import {
  effectOn,
  helpedBy,
  NoRoomLeft,
  netOf,
  type Outcomes,
  passingIn,
  progressOf,
} from "./outcomes";
import { race, type Track, type Winner } from "./race";
import { WRITER_RULES } from "./rules/all-rules";
import type { Evidence, Proposal } from "./rules/rule";
import type { Best, Search } from "./search-state";

/** Changes that reach every case disturb each other, so a round adds no more of them than this. */
const MOST_BROAD_CHANGES = 2;
const MOST_CHECKED_IN_PRUNING = 12;

function scoreOf(cases: Case[], outcomes: Outcomes): Score {
  const graded = cases.filter(({ id }) => outcomes.has(id));
  return { passed: passingIn(outcomes, graded).length, cases: graded.length };
}

/** The best winners that can be added together. */
function teamOf(winners: Winner[]): Winner[] {
  const team: Winner[] = [];
  for (const winner of winners.toSorted((a, b) => b.gain - a.gain)) {
    const rivals = team.filter(({ toolId }) => toolId === winner.toolId);
    const isFull = !winner.toolId && rivals.length >= MOST_BROAD_CHANGES;
    const helped = new Set(rivals.flatMap(helpedBy));
    const addsNothing = helpedBy(winner).every((test) => helped.has(test));
    if (!isFull && !addsNothing && !team.some((other) => clash(other, winner))) team.push(winner);
  }
  return team;
}

/**
 * Each round groups the failures by cause, races what the rules propose for them, and adds the winners
 * if they also help together. `state.changes` is always the best list so far. The rules that
 * learn from every question come last, since after them no case is left to judge another.
 */
export async function searchForChanges(search: Search): Promise<void> {
  const { start, learning, choosing, state } = search;
  const cases = shuffled([...learning, ...choosing], seededRandom(search.seed, "race"));
  const quotable = new Set(learning);
  const run = (changes: Change[], some = cases) => search.measure(editsOf(changes), some);
  /** The proposals that lost. One for a single tool is tried again once that tool has changed. */
  const lost = new Set<string>();
  const helped = new Map<Change | undefined, Case[]>();
  const attempts = new Map<Winner, { isKept: boolean }>();

  state.message = "Running the cases on the tools as they are";
  let best: Best = { changes: [], outcomes: await run([]) };
  const standIns = standInsOf([...best.outcomes.values()].map(({ grade }) => grade));
  if (standIns.length > 0) {
    state.notes.push(
      `${standInText(standIns)} The scores count such a case if its calls were right.`,
    );
  }

  function keep(next: Best, rewritten: string[]): void {
    best = next;
    const scores = {
      learning: scoreOf(learning, next.outcomes),
      choosing: scoreOf(choosing, next.outcomes),
    };
    state.chosen = state.rounds.push({ rewritten, ...scores }) - 1;
    state.changes = next.changes;
    state.edits = editsOf(next.changes);
  }

  async function evidenceOf({ changes, outcomes }: Best): Promise<Evidence> {
    const { tools, system, model } = applyVariant(start, editsOf(changes));
    const mistakes = await mistakesIn(outcomes, cases);
    return { tools, system, model, mistakes, cases, quotable: learning, rewrite: search.rewrite };
  }

  async function raceAll(heading: string, winners: Winner[]): Promise<void> {
    const evidence = await evidenceOf(best);
    const kept = editsOf(best.changes);
    const track: Track = {
      cases,
      quotable,
      before: best.outcomes,
      measure: (edits, some) => search.measure(edits.reduce(withEdit, kept), some),
    };
    for (const rule of search.rules.filter(({ isCrossValidated }) => !isCrossValidated)) {
      const keyOf = ({ toolId }: Pick<Proposal, "toolId">): string =>
        stringifyJson([rule.id, evidence.tools.find(({ id }) => id === toolId)]);
      // Only a rewriter can come up with something else, when it is shown other failures.
      const isSpent = best.changes.some(
        (change) => change.rule === rule.id && !WRITER_RULES.includes(rule),
      );
      if (lost.has(keyOf({}))) continue;
      state.message = `${heading}: ${rule.title}`;
      const proposed = await rule.propose(evidence);
      const proposals = proposed.filter(
        (each) => !lost.has(keyOf(each)) && (each.toolId || !isSpent),
      );
      const result = await race(rule, proposals, track);
      if (!result) continue;
      state.attempts?.push(result.attempt);
      for (const winner of result.winners) attempts.set(winner, result.attempt);
      winners.push(...result.winners);
      for (const proposal of proposals) {
        if (!result.winners.some(({ edits }) => edits === proposal.edits))
          lost.add(keyOf(proposal));
      }
      if (result.winners.length === 0) lost.add(keyOf({}));
    }
  }

  /** A sample can flatter, and changes can disturb each other, so all the cases confirm them. */
  async function add(team: Winner[]): Promise<boolean> {
    const changes = [...best.changes];
    for (const winner of team) changes.push(changeOf(winner, changes, start));
    const outcomes = await run(changes);
    const effect = effectOn(cases, best.outcomes, outcomes);
    // What a text does for the questions that it quotes is weak evidence, and counts for half.
    const quoted = team.some(({ rule }) => rule.quotes) ? learning : [];
    if (netOf(effect) <= Math.max(0, progressOf(effectOn(quoted, best.outcomes, outcomes))) / 2)
      return false;
    for (const [at, winner] of team.entries()) {
      Object.assign(attempts.get(winner) ?? {}, { isKept: true });
      helped.set(changes[best.changes.length + at], helpedBy(winner));
    }
    keep(
      { changes, outcomes },
      team.map(({ title }) => title),
    );
    return true;
  }

  async function round(number: number): Promise<boolean> {
    const heading = `Round ${number} of ${search.rounds}`;
    const winners: Winner[] = [];
    await raceAll(heading, winners).catch(noteNoRoom);
    const team = teamOf(winners);
    state.message = `${heading}: confirming the winners on all the cases`;
    if (team.length > 0 && (await add(team))) return true;
    const narrow = team.filter(({ toolId }) => toolId);
    const fewer = narrow.length > 0 && narrow.length < team.length ? narrow : team.slice(0, 1);
    return fewer.length < team.length && add(fewer);
  }

  /** Drops each change that costs tokens or fixed nothing itself, if the cases that it helped pass without it. */
  async function prune(): Promise<Change[]> {
    let changes = best.changes;
    for (const change of best.changes) {
      const others = changes.filter((other) => other !== change);
      const isFree = change.addedTokens <= 0 && change.fixed.length > 0;
      if (isFree || others.some((other) => clash(other, change))) continue;
      const checked = passingIn(best.outcomes, helped.get(change) ?? []).slice(
        0,
        MOST_CHECKED_IN_PRUNING,
      );
      const isAlone = others.length === 0 && checked.length > 0;
      if (
        !isAlone &&
        effectOn(checked, best.outcomes, await run(others, checked)).broke.length === 0
      )
        changes = others;
    }
    return changes;
  }

  async function dropIdleChanges(): Promise<void> {
    state.message = "Dropping what adds tokens and no gain";
    const changes = await prune();
    const dropped = best.changes.filter((change) => !changes.includes(change));
    if (dropped.length === 0) return;
    const outcomes = await run(changes);
    const { fixed, broke } = effectOn(cases, best.outcomes, outcomes);
    if (fixed.length < broke.length) return;
    state.notes.push(
      ...dropped.map(({ title }) => `Dropped, since its cases pass without it: ${title}.`),
    );
    keep({ changes, outcomes }, []);
  }

  function addLearned(change: Change): void {
    if (change.edits.some(needsCode)) {
      state.settings = { changes: [...(state.settings?.changes ?? []), change] };
      return;
    }
    state.changes = [...(state.changes ?? []), change];
    state.edits = editsOf(state.changes);
  }

  function noteNoRoom(error: unknown): void {
    if (!(error instanceof NoRoomLeft)) throw error;
    if (!state.notes.includes(error.message)) state.notes.push(error.message);
  }

  keep(best, []);
  try {
    for (let number = 1; number <= search.rounds && (await round(number)); number++);
    await dropIdleChanges().catch(noteNoRoom);
    await crossValidate(search, cases, best, addLearned);
  } catch (error) {
    noteNoRoom(error);
  }
}
