import type { Case } from "@/lib/domain/case";
import type { Edit } from "@/lib/domain/edit";
import type { Grade } from "@/lib/domain/experiment-results";
import { caseChange, hasFailed } from "@/lib/domain/passing";
import type { GradedCall } from "../grading/graded-calls";

/** How one case went. Its calls are read from the stored run when they are first needed. */
type Outcome = { grade: Grade; calls: () => Promise<GradedCall[]> };
/** By case id. A case with a provider outage has no entry. */
export type Outcomes = Map<string, Outcome>;

/** Runs the cases with these edits. Throws `NoRoomLeft` if that would leave too little for the verdict. */
export type Measure = (edits: Edit[], cases: Case[]) => Promise<Outcomes>;
export class NoRoomLeft extends Error {}

/** `closer` and `further` fail either way, but now with the right tool, or no longer with it. */
export type Effect = Record<"fixed" | "broke" | "closer" | "further", Case[]>;

/** The right tool with wrong arguments is a step forward, which a later round can complete. */
const WORTH_OF_RIGHT_TOOL = 0.5;

export function failingIn(outcomes: Outcomes, cases: Case[]): Case[] {
  return cases.filter(({ id }) => hasFailed(outcomes.get(id)?.grade));
}

export function passingIn(outcomes: Outcomes, cases: Case[]): Case[] {
  return cases.filter(({ id }) => outcomes.has(id) && !hasFailed(outcomes.get(id)?.grade));
}

function hasRightTools(outcome?: Outcome): boolean {
  return outcome?.grade.confusions.every(({ expected, called }) => expected === called) ?? false;
}

export function effectOn(cases: Case[], before: Outcomes, after: Outcomes): Effect {
  const effect: Effect = { fixed: [], broke: [], closer: [], further: [] };
  for (const test of cases) {
    const [old, now] = [before.get(test.id), after.get(test.id)];
    const change = caseChange([old?.grade], [now?.grade]);
    if (change === "fixed") effect.fixed.push(test);
    if (change === "regressed") effect.broke.push(test);
    if (change === "stillFailing" && hasRightTools(old) !== hasRightTools(now)) {
      effect[hasRightTools(now) ? "closer" : "further"].push(test);
    }
  }
  return effect;
}

export function helpedBy({ fixed, closer }: Effect): Case[] {
  return [...fixed, ...closer];
}

/** What it did for the failing cases. */
export function progressOf({ fixed, closer, further }: Effect): number {
  return fixed.length + (closer.length - further.length) * WORTH_OF_RIGHT_TOOL;
}

export function netOf(effect: Effect): number {
  return progressOf(effect) - effect.broke.length;
}
