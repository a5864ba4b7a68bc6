import { isDeepStrictEqual } from "node:util";
import type { Case } from "@/lib/domain/case";
import type { Optimization, Score } from "@/lib/domain/optimization";
import { caseChange, hasFailed } from "@/lib/domain/passing";
import type { ToolSpec } from "@/lib/domain/tool";
import { offeredById } from "@/lib/domain/tool-ids";
import { code, named, plural } from "@/lib/utils/phrases";
import { standInsOf } from "../results/compare";
import { standInText } from "../results/verdict-words";
import { type Grades, lessonsOf, type Rewriter } from "./lessons";
import type { CaseSplit } from "./split-cases";

type Edits = Optimization["edits"];
/** New descriptions, by tool id. */
type Texts = Map<string, string>;
type Candidate = { texts: Texts; grades: Grades };

/** The held-out cases are not among these, so nothing here can learn from them. */
export type Search = Pick<CaseSplit, "learning" | "choosing"> & {
  tools: ToolSpec[];
  rounds: number;
  rewriter: Rewriter;
  /** In a round. */
  mostRewrites: number;
  returnsOf: (tool: ToolSpec, cases: Case[]) => Promise<string[]>;
  measure: (edits: Edits, cases: Case[]) => Promise<Grades>;
  /** Whether the budget has room for this many rewrites and their trials, beside the verdict. */
  affords: (rewrites: number) => boolean;
  /** Changed in place, so that the caller can show progress. */
  state: Pick<Optimization, "message" | "rounds" | "chosen" | "edits" | "notes">;
};

function editsOf(tools: ToolSpec[], texts: Texts): Edits {
  return tools.flatMap(({ id, description: was }) => {
    const text = texts.get(id) ?? was;
    return text === was ? [] : { kind: "describe" as const, toolId: id, was, text };
  });
}

function scoreOf(cases: Case[], grades: Grades): Score {
  const graded = cases.flatMap(({ id }) => grades.get(id) ?? []);
  return { passed: graded.filter((grade) => !hasFailed(grade)).length, cases: graded.length };
}

/** 1 if the case was fixed, -1 if it regressed. */
function changeOf({ id }: Case, before: Grades, after: Grades): number {
  const change = caseChange([before.get(id)], [after.get(id)]);
  return Number(change === "fixed") - Number(change === "regressed");
}

function gainOf(cases: Case[], before: Grades, after: Grades): number {
  return cases.reduce((gain, test) => gain + changeOf(test, before, after), 0);
}

/** Tools whose new description broke more cases than it fixed. */
function harmful(
  { tools, learning, choosing }: Search,
  before: Candidate,
  after: Candidate,
): ToolSpec[] {
  const offered = offeredById(tools);
  const gains = new Map<ToolSpec | undefined, number>();
  for (const test of [...learning, ...choosing]) {
    const change = changeOf(test, before.grades, after.grades);
    const cells = (change > 0 ? before : after).grades.get(test.id)?.confusions ?? [];
    const involved = cells.flatMap(({ expected, called }) => [
      offered.get(expected),
      offered.get(called),
    ]);
    for (const tool of new Set(involved)) gains.set(tool, (gains.get(tool) ?? 0) + change);
  }
  return tools.filter(
    (tool) => (gains.get(tool) ?? 0) < 0 && after.texts.get(tool.id) !== before.texts.get(tool.id),
  );
}

/**
 * Each round rewrites the tools that the learning cases find confused, and measures the result.
 * The round that does best on the choosing cases wins, and `state.edits` are its descriptions.
 */
export async function searchDescriptions(search: Search): Promise<void> {
  const { tools, learning, choosing, state } = search;
  const originals = new Map(tools.map(({ id, description }) => [id, description]));
  const candidates: Candidate[] = [];
  const undone = new Set<string>();

  async function measure(texts: Texts, rewritten: ToolSpec[]): Promise<Candidate> {
    const grades = await search.measure(editsOf(tools, texts), [...learning, ...choosing]);
    candidates.push({ texts, grades });
    const standIns = standInsOf([...grades.values()]);
    const note = `${standInText(standIns)} The scores count such a case if its calls were right.`;
    if (standIns.length > 0 && !state.notes.includes(note)) state.notes.push(note);
    // Rounds are compared with each other, so a case with an outage in one round is left out of
    // all of them.
    const inEveryRound = ({ id }: Case): boolean => candidates.every((each) => each.grades.has(id));
    state.rounds = candidates.map((each, round) => ({
      rewritten: state.rounds[round]?.rewritten ?? rewritten.map(({ name }) => name),
      learning: scoreOf(learning.filter(inEveryRound), each.grades),
      choosing: scoreOf(choosing.filter(inEveryRound), each.grades),
    }));
    return { texts, grades };
  }

  state.message = "Running the cases on the descriptions as they are";
  let last = await measure(originals, []);
  let best = last;
  let texts = last.texts;
  for (let round = 1; round <= search.rounds; round++) {
    const heading = `Round ${round} of ${search.rounds}`;
    const current = new Map(
      tools.map((tool) => [tool.id, { ...tool, description: texts.get(tool.id) ?? "" }]),
    );
    const history = candidates.map(({ grades }) => grades);
    const lessons = lessonsOf([...current.values()], learning, history).slice(
      0,
      search.mostRewrites,
    );
    if (!search.affords(lessons.length)) {
      state.notes.push(`The budget left no room for round ${round} beside the verdict.`);
      break;
    }

    for (const lesson of lessons) {
      const { id, name } = lesson.tool;
      state.message = `${heading}: rewriting ${code(name)}`;
      const returns = await search.returnsOf(lesson.tool, lesson.own);
      const others = [...current.values()].filter((tool) => tool.id !== id);
      const rewrite = await search.rewriter({
        ...lesson,
        original: originals.get(id) ?? "",
        others,
        returns,
      });
      if ("problem" in rewrite)
        state.notes.push(`Round ${round} left ${code(name)} as it was: ${rewrite.problem}.`);
      else if (!undone.has(`${id} ${rewrite.text}`))
        current.set(id, { ...lesson.tool, description: rewrite.text });
    }
    texts = new Map([...current].map(([id, { description }]) => [id, description]));
    const changed = tools.filter(({ id }) => texts.get(id) !== last.texts.get(id));
    if (candidates.some((tried) => isDeepStrictEqual(tried.texts, texts))) break;

    state.message = `${heading}: testing ${plural(changed.length, "new description")}`;
    const candidate = await measure(texts, changed);
    const lead = [choosing, learning].map((part) => gainOf(part, best.grades, candidate.grades));
    if ((lead.find((gain) => gain !== 0) ?? 0) > 0) {
      best = candidate;
      state.chosen = candidates.length - 1;
      state.edits = editsOf(tools, texts);
    }

    const harmed = round < search.rounds ? harmful(search, last, candidate) : [];
    if (harmed.length > 0) {
      state.notes.push(
        `Round ${round} did more harm than good to ${named(harmed)}, which was undone.`,
      );
    }
    texts = new Map(texts);
    for (const { id } of harmed) {
      undone.add(`${id} ${texts.get(id)}`);
      texts.set(id, last.texts.get(id) ?? "");
    }
    last = candidate;
  }
}
