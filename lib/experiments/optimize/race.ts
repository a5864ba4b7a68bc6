import type { Case } from "@/lib/domain/case";
import { expectedCallsIn } from "@/lib/domain/case-tools";
import type { Edit } from "@/lib/domain/edit";
import type { Attempt } from "@/lib/domain/optimization";
import { parameterAt } from "@/lib/schema/constraints";
import { atPath, canonicalJson } from "@/lib/utils/json";
import {
  type Effect,
  effectOn,
  helpedBy,
  type Measure,
  netOf,
  type Outcomes,
  passingIn,
  progressOf,
} from "./outcomes";
import type { Proposal, Rule } from "./rules/rule";

/** The first heat has only failing cases, since most candidates mend none of them. */
const FIRST_HEAT = 12;
const FEWEST_FIXED_SHARE = 0.15;
/** The second has more of those, and a sample of the passing cases that could break. */
const MOST_FAILING = 40;
const MOST_PASSING = 24;
/** A single failure would not show a gain that is worth the calls. */
const FEWEST_FAILING = 2;

export type Track = {
  /** In a drawn order, so that any start of the list is a fair sample. */
  cases: Case[];
  quotable: Set<Case>;
  /** How they went with the changes that have been kept so far. */
  before: Outcomes;
  /** Runs cases with further edits on top of those changes. */
  measure: Measure;
};

export type Winner = Proposal &
  Effect & {
    rule: Rule;
    /** How many more of all the cases should pass with it. */
    gain: number;
    /** In how many cases a newly required argument got a value that the question does not give. */
    madeUp: number;
  };

export type RaceResult = { winners: Winner[]; attempt: Attempt };

export function attemptOf({ title }: Rule, cases: number, { fixed, broke }: Effect): Attempt {
  return { title, cases, fixed: fixed.length, broke: broke.length, isKept: false };
}

/**
 * Any change to a prompt flips some cases both ways. One that reaches every case must gain more than
 * the standard deviation of that many flips.
 */
function isBeyondNoise(effect: Effect): boolean {
  return netOf(effect) > Math.sqrt(effect.fixed.length + effect.broke.length);
}

function concerns({ toolId }: Proposal, test: Case): boolean {
  return toolId === undefined || expectedCallsIn(test).some(({ tool }) => tool === toolId);
}

/**
 * Passing cases in which the model left out an argument, and now has to make one up. A case lists
 * only the arguments that it cares about, so grading does not see this harm.
 */
async function withMadeUpValues(
  edits: Edit[],
  cases: Case[],
  before: Outcomes,
  after: Outcomes,
): Promise<Case[]> {
  const required = edits.flatMap((edit) =>
    edit.kind === "constrain-parameter" && edit.required ? edit : [],
  );
  const found = new Set<Case>();
  for (const { toolId, path } of required) {
    for (const test of cases) {
      const expected = test.expect.find(({ tool }) => tool === toolId);
      // Grading sees a made-up value where the case says what the value should be.
      if (!expected || atPath(expected.arguments, path) !== undefined) continue;
      const callIn = async (outcomes: Outcomes) =>
        (await outcomes.get(test.id)?.calls())?.find(({ tool }) => tool?.id === toolId);
      const [old, now] = [await callIn(before), await callIn(after)];
      if (!old?.tool || atPath(old.input, path) !== undefined) continue;
      const usual = parameterAt(old.tool.inputSchema, path)?.schema.default ?? null;
      if (canonicalJson(atPath(now?.input, path) ?? usual) !== canonicalJson(usual))
        found.add(test);
    }
  }
  return [...found];
}

/**
 * Tries what one rule proposes, in one arm: proposals for different tools do not disturb each other,
 * so each is judged on its own tool's cases.
 */
export async function race(
  rule: Rule,
  proposals: Proposal[],
  track: Track,
): Promise<RaceResult | undefined> {
  const { cases, quotable, before, measure } = track;
  const touched = new Set(proposals.flatMap(({ mistakes }) => mistakes.map(({ test }) => test)));
  const failing = cases.filter((test) => touched.has(test) && !(rule.quotes && quotable.has(test)));
  if (failing.length < FEWEST_FAILING) return undefined;
  const edits = proposals.flatMap((proposal) => proposal.edits);

  const heat = failing.slice(0, FIRST_HEAT);
  const after = await measure(edits, heat);
  const first = effectOn(heat, before, after);
  if (progressOf(first) < heat.length * FEWEST_FIXED_SHARE) {
    return { winners: [], attempt: attemptOf(rule, heat.length, first) };
  }

  // A proposal for one tool that has had all its chances leaves the race here.
  const isLeft = (proposal: Proposal): boolean =>
    [...helpedBy(first), ...failing.slice(FIRST_HEAT)].some((test) => concerns(proposal, test));
  const left = proposals.filter(isLeft);
  const passing = passingIn(before, cases).filter((test) =>
    left.some((each) => concerns(each, test)),
  );
  const more = [...failing.slice(FIRST_HEAT, MOST_FAILING), ...passing.slice(0, MOST_PASSING)];
  for (const [id, outcome] of await measure(edits, more)) after.set(id, outcome);
  const ran = [...heat, ...more];

  const winners: Winner[] = [];
  for (const proposal of left) {
    const own = (some: Case[]): Case[] => some.filter((test) => concerns(proposal, test));
    const effect = effectOn(own(ran), before, after);
    const stillPassing = passingIn(after, own(passing));
    const madeUp = (await withMadeUpValues(proposal.edits, stillPassing, before, after)).length;
    const scaled = (count: number, all: Case[]): number =>
      count && (count * own(all).length) / own(all).filter(({ id }) => after.has(id)).length;
    const allFailing = cases.filter((test) => touched.has(test));
    const gain =
      scaled(progressOf(effect), allFailing) - scaled(effect.broke.length + madeUp, passing);
    const isEnough = gain > 0 && (proposal.toolId !== undefined || isBeyondNoise(effect));
    if (isEnough) winners.push({ ...proposal, ...effect, rule, gain, madeUp });
  }
  return { winners, attempt: attemptOf(rule, ran.length, effectOn(ran, before, after)) };
}
