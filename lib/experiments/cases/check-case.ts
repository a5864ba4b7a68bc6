import type { Case, CaseTurn } from "@/lib/domain/case";
import { toolIdsIn, turnsOf } from "@/lib/domain/case-tools";
import { matcherProblem } from "@/lib/schema/wanted-values";
import { didYouMean } from "@/lib/similarity/nearest-names";
import { InputError } from "@/lib/utils/errors";

function turnProblem(turn: CaseTurn, { firstStep }: Case): string | undefined {
  const { prompt, expect, allowed = [], forbidden = [] } = turn;
  const expected = expect.map(({ tool }) => tool);
  const both = forbidden.find((id) => expected.includes(id) || allowed.includes(id));
  if (both !== undefined) return `"${both}" is both wanted and forbidden.`;
  const ofAnswer = turn.answer?.length ? "answer" : turn.rubric && "rubric";
  if (firstStep && expected.length > 0 && ofAnswer) {
    return `With "firstStep" the model never answers after its calls, so "${ofAnswer}" cannot be checked. Remove one of them.`;
  }
  if (!prompt.trim()) return "The case has no question.";
  return expect.map((call) => call.arguments && matcherProblem(call.arguments)).find(Boolean);
}

/** Says why no model could pass a case. Without `toolIds`, only its own tools are checked. */
export function caseProblem(test: Case, toolIds?: Set<string>): string | undefined {
  const known = test.tools ? new Set(test.tools.map(({ name }) => name)) : toolIds;
  const unknown = known && toolIdsIn(test).find((id) => !known.has(id));
  if (known && unknown !== undefined)
    return `There is no tool "${unknown}".${didYouMean(unknown, [...known])}`;
  if (test.firstStep && test.followUps?.length)
    return `With "firstStep" only the first reply is graded, so the case cannot have later turns. Remove one of them.`;
  for (const [at, turn] of turnsOf(test).entries()) {
    const problem = turnProblem(turn, test);
    if (problem) return test.followUps ? `Turn ${at + 1}: ${problem}` : problem;
  }
  return undefined;
}

export function checkCase(test: Case, toolIds: Set<string> | undefined): void {
  const problem = caseProblem(test, toolIds);
  if (problem) throw new InputError(problem);
}
