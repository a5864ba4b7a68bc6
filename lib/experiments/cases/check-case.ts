import type { Case } from "@/lib/domain/case";
import { toolIdsIn } from "@/lib/domain/case-tools";
import { didYouMean } from "@/lib/similarity/nearest-names";
import { InputError } from "@/lib/utils/errors";

/** Refuses a case that no model could pass. Without `toolIds`, only its own tools are checked. */
export function checkCase(test: Case, toolIds: Set<string> | undefined): void {
  const known = test.tools ? new Set(test.tools.map(({ name }) => name)) : toolIds;
  const expected = test.expect.map(({ tool }) => tool);
  const { allowed = [], forbidden = [] } = test;
  const unknown = known && toolIdsIn(test).find((id) => !known.has(id));
  if (known && unknown !== undefined) {
    throw new InputError(`There is no tool "${unknown}".${didYouMean(unknown, [...known])}`);
  }
  const both = forbidden.find((id) => expected.includes(id) || allowed.includes(id));
  if (both !== undefined) throw new InputError(`"${both}" is both wanted and forbidden.`);
  if (test.firstStep && expected.length > 0 && test.answer?.length) {
    throw new InputError(
      `With "firstStep" the model never answers after its calls, so "answer" cannot be checked. Remove one of them.`,
    );
  }
  if (!test.prompt.trim()) throw new InputError("The case has no question.");
}
