import type { Case } from "@/lib/domain/case";

/** Whether a model's first reply is too little to grade it by. */
export function takesSteps({ expect, ordered, allowed = [] }: Case): boolean {
  return allowed.length > 0 || (ordered === true && expect.length > 1);
}
