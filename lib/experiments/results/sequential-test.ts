import { mean } from "simple-statistics";

/** The shares of its capital that each bettor stakes. Only a large difference is worth stopping for. */
const STAKES = [0.5, 0.7, 0.9].flatMap((stake) => [stake, -stake]);

/** `direction` is 1 for a gain and -1 for a loss. */
export type Evidence = { pValue: number; direction: number };

/**
 * A test that may be looked at after every group. If the arms are equal, a group that differs is as
 * likely to favour either, so bets on its sign are fair, and their mean capital is an e-value.
 * By Ville's inequality it ever reaches 1/p with a chance of at most p.
 * The order of the groups must not depend on their results.
 */
export function sequentialTest(differences: number[]): Evidence {
  let capitals = STAKES.map(() => 1);
  let lead = 0;
  let strongest: Evidence = { pValue: 1, direction: 0 };
  for (const sign of differences.map(Math.sign)) {
    capitals = capitals.map((capital, at) => capital * (1 + sign * (STAKES[at] ?? 0)));
    lead += sign;
    const pValue = 1 / mean(capitals);
    if (pValue < strongest.pValue) strongest = { pValue, direction: Math.sign(lead) };
  }
  return strongest;
}
