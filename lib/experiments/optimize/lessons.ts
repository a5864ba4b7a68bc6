import type { Case } from "@/lib/domain/case";
import type { Grade } from "@/lib/domain/experiment-results";
import type { ToolSpec } from "@/lib/domain/tool";
import { offeredById } from "@/lib/domain/tool-ids";

/** First-try results by case id. A case with a provider outage has no entry. */
export type Grades = Map<string, Grade>;

/** A question that went wrong, with the tool on the other side of the mistake, if there was one. */
export type FailedQuestion = { test: Case; other?: ToolSpec };

/** All that a rewriter is told about a tool. It comes from the learning cases alone. */
export type Lesson = {
  /** The tool with its current description. */
  tool: ToolSpec;
  /** Its description before the first round. */
  original: string;
  others: ToolSpec[];
  /** It should have been called, and was not. */
  missed: FailedQuestion[];
  /** It was called, and should not have been. */
  stolen: FailedQuestion[];
  /** The learning cases that expect it, and those that do not. */
  own: Case[];
  foreign: Case[];
  /** The names of the fields in its results, where they are known. */
  returns: string[];
};

export type Rewrite = { text: string } | { problem: string };
export type Rewriter = (lesson: Lesson) => Promise<Rewrite>;

/**
 * A lesson for each tool that is confused in the last of these rounds, the worst first.
 * Its slips are those of every round, so that a rewrite does not forget what an earlier one mended.
 */
export function lessonsOf(
  tools: ToolSpec[],
  learning: Case[],
  rounds: Grades[],
): Omit<Lesson, "original" | "others" | "returns">[] {
  const offered = offeredById(tools);
  const mistakes = new Map<
    ToolSpec,
    { missed: Map<Case, FailedQuestion>; stolen: Map<Case, FailedQuestion>; now: number }
  >();
  for (const grades of rounds) {
    for (const test of learning) {
      const note = (side: "missed" | "stolen", tool?: ToolSpec, other?: ToolSpec): void => {
        if (!tool || tool === other) return;
        const known = mistakes.get(tool) ?? { missed: new Map(), stolen: new Map(), now: 0 };
        known[side].set(test, { test, other });
        if (grades === rounds.at(-1)) known.now += 1;
        mistakes.set(tool, known);
      };
      const grade = grades.get(test.id);
      for (const { expected, called } of grade?.firstTry === false ? grade.confusions : []) {
        note("missed", offered.get(expected), offered.get(called));
        note("stolen", offered.get(called), offered.get(expected));
      }
    }
  }
  return [...mistakes]
    .filter(([, { now }]) => now > 0)
    .sort(([, a], [, b]) => b.now - a.now)
    .map(([tool, { missed, stolen }]) => {
      const expectsIt = ({ expect }: Case): boolean =>
        expect.some((call) => offered.get(call.tool) === tool);
      return {
        tool,
        missed: [...missed.values()],
        stolen: [...stolen.values()].filter(({ test }) => !expectsIt(test)),
        own: learning.filter(expectsIt),
        foreign: learning.filter((test) => !expectsIt(test)),
      };
    });
}
