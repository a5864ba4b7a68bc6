import type { Case } from "@/lib/domain/case";
import { NONE } from "@/lib/domain/grade-labels";
import type { Json, JsonObject } from "@/lib/domain/json";
import type { ToolSpec } from "@/lib/domain/tool";
import { describeWanted } from "@/lib/schema/wanted-text";
import { groupBy } from "@/lib/utils/collections";
import { isObject, stringifyJson } from "@/lib/utils/json";
import { code, listed } from "@/lib/utils/phrases";
import type { GradedCall } from "../grading/graded-calls";
import { wrongValue } from "../grading/match-arguments";
import { failingIn, type Outcomes } from "./outcomes";

/**
 * One thing that went wrong in one case. `toolId` is the tool that it expected, or else the one called.
 * `wanted` may be or hold a matcher.
 */
export type Mistake = { test: Case; toolId: string } & (
  | { kind: "confused"; calledId: string }
  | { kind: "no-call" | "needless" | "malformed" }
  | { kind: "left-out"; parameter: string; wanted: Json; input: JsonObject }
  | { kind: "wrong-value"; parameter: string; wanted: Json; given: Json; input: JsonObject }
);
export type ArgumentMistake = Extract<Mistake, { parameter: string }>;

const MOST_CAUSES_NAMED = 2;

function choiceMistakes(test: Case, outcomes: Outcomes): Mistake[] {
  const confusions = outcomes.get(test.id)?.grade.confusions ?? [];
  return confusions.flatMap(({ expected, called }): Mistake[] => {
    if (expected === called) return [];
    if (expected === NONE) return [{ test, toolId: called, kind: "needless" }];
    if (called === NONE) return [{ test, toolId: expected, kind: "no-call" }];
    return [{ test, toolId: expected, kind: "confused", calledId: called }];
  });
}

function argumentMistakes(test: Case, calls: GradedCall[]): Mistake[] {
  return test.expect.flatMap(({ tool: toolId, arguments: expected = {} }): Mistake[] => {
    const made = calls.filter(({ tool }) => tool?.id === toolId);
    const [call] = made;
    // With several calls of one tool, nothing says which was meant for this expectation.
    if (!call?.tool || made.length > 1) return [];
    const { input, tool, flaw } = call;
    const malformed: Mistake[] = flaw ? [{ test, toolId, kind: "malformed" }] : [];
    if (!isObject(input)) return malformed;
    const wrong = Object.entries(expected).flatMap(([parameter, wanted]): Mistake[] => {
      const one = { tool: toolId, arguments: { [parameter]: wanted } };
      if (!wrongValue(one, input, tool.inputSchema)) return [];
      const given = Object.hasOwn(input, parameter) ? input[parameter] : undefined;
      const mistake = { test, toolId, parameter, wanted, input };
      return [
        given === undefined
          ? { ...mistake, kind: "left-out" }
          : { ...mistake, kind: "wrong-value", given },
      ];
    });
    return [...wrong, ...malformed];
  });
}

/** The model's own mistakes. A handler that failed is none, since no edit would mend it. */
export async function mistakesIn(outcomes: Outcomes, cases: Case[]): Promise<Mistake[]> {
  const mistakes: Mistake[] = [];
  for (const test of failingIn(outcomes, cases)) {
    const outcome = outcomes.get(test.id);
    // The rules quote a case's question, which says nothing of what went wrong in a later turn.
    if (!outcome || outcome.grade.firstTry || outcome.grade.turns) continue;
    const calledRightTool = outcome.grade.confusions.some((cell) => cell.expected === cell.called);
    mistakes.push(
      ...choiceMistakes(test, outcomes),
      ...(calledRightTool ? argumentMistakes(test, await outcome.calls()) : []),
    );
  }
  return mistakes;
}

export function isAboutChoice({ kind }: Mistake): boolean {
  return kind === "confused" || kind === "no-call";
}

export function isAboutArgument(mistake: Mistake): mistake is ArgumentMistake {
  return "parameter" in mistake;
}

/** The tools on either side of these mistakes, the most often involved first. */
export function toolsIn(mistakes: Mistake[], tools: ToolSpec[]): ToolSpec[] {
  const ids = mistakes.flatMap((each) =>
    each.kind === "confused" ? [each.toolId, each.calledId] : each.toolId,
  );
  const counts = groupBy(ids, (id) => id);
  const countOf = ({ id }: ToolSpec): number => counts.get(id)?.length ?? 0;
  return tools.filter(countOf).sort((a, b) => countOf(b) - countOf(a));
}

function causeOf(mistake: Mistake): string {
  const tool = code(mistake.toolId);
  switch (mistake.kind) {
    case "confused":
      return `${code(mistake.calledId)} was called in place of ${tool}`;
    case "no-call":
      return `${tool} was not called`;
    case "needless":
      return `${tool} was called when no call was needed`;
    case "malformed":
      return `${tool} got malformed arguments`;
    case "left-out":
      return `${code(mistake.parameter)} was left out`;
    case "wrong-value":
      return `${code(mistake.parameter)} had a wrong value`;
  }
}

/** Groups mistakes by cause, and names the commonest. */
export function describeCauses(mistakes: Mistake[]): string {
  const causes = [...groupBy(mistakes, causeOf)].sort(([, a], [, b]) => b.length - a.length);
  const named = causes.slice(0, MOST_CAUSES_NAMED).map(([cause, alike]) => {
    const [first] = alike;
    const sample =
      first?.kind === "wrong-value" &&
      `, such as ${stringifyJson(first.given)} where it should be ${describeWanted(first.wanted)}`;
    return `${cause}${sample || ""} (${alike.length})`;
  });
  const others = causes.slice(MOST_CAUSES_NAMED).flatMap(([, alike]) => alike).length;
  return `${listed(others > 0 ? [...named, `${others} more`] : named)}.`;
}
