import type { Case } from "@/lib/domain/case";

/** Whether the case needs more than the model's first reply to be graded. */
export function takesSteps(test: Case): boolean {
  if (test.firstStep) return false;
  if (test.followUps?.length) return true;
  const { expect, ordered, allowed = [], answer = [], rubric } = test;
  const answersAfterCalls = (answer.length > 0 || !!rubric) && expect.length > 0;
  return allowed.length > 0 || answersAfterCalls || (ordered === true && expect.length > 1);
}
