import type { Case } from "@/lib/domain/case";
import type { Edit } from "@/lib/domain/edit";
import type { Grade } from "@/lib/domain/experiment-results";
import { caseChange, hasFailed } from "@/lib/domain/passing";
import type { GradedCall } from "../grading/graded-calls";

/** How one case went. Its calls are read from the stored run when they are first needed. */
export type Outcome = { grade: Grade; calls: () => Promise<GradedCall[]> };
/** By case id. A case with a provider outage has no entry. */
export type Outcomes = Map<string, Outcome>;

/** Runs the cases with these edits. Throws `NoRoomLeft` if that would leave too little for the verdict. */
export type Measure = (edits: Edit[], cases: Case[]) => Promise<Outcomes>;
export class NoRoomLeft extends Error {}

export type Effect = { fixed: Case[]; broke: Case[] };

export function failingIn(outcomes: Outcomes, cases: Case[]): Case[] {
  return cases.filter(({ id }) => hasFailed(outcomes.get(id)?.grade));
}

export function passingIn(outcomes: Outcomes, cases: Case[]): Case[] {
  return cases.filter(({ id }) => outcomes.has(id) && !hasFailed(outcomes.get(id)?.grade));
}

export function effectOn(cases: Case[], before: Outcomes, after: Outcomes): Effect {
  const changeOf = ({ id }: Case) => caseChange([before.get(id)?.grade], [after.get(id)?.grade]);
  return {
    fixed: cases.filter((test) => changeOf(test) === "fixed"),
    broke: cases.filter((test) => changeOf(test) === "regressed"),
  };
}

export function netOf({ fixed, broke }: Effect): number {
  return fixed.length - broke.length;
}
