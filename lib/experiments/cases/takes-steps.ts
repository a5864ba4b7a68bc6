import type { Case } from "@/lib/domain/case";

/** Whether a model's first reply is too little to grade it by. */
export function takesSteps({ expect, ordered, allowed = [], answer = [] }: Case): boolean {
  const answersAfterCalls = answer.length > 0 && expect.length > 0;
  return allowed.length > 0 || answersAfterCalls || (ordered === true && expect.length > 1);
}
