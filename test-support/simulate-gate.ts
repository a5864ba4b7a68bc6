import { askAgain, type Round, type Thresholds } from "../lib/experiments/gate/ask-again";
import { ALPHA, pairedPValue } from "../lib/experiments/results/statistics";
import { seededRandom } from "../lib/utils/random";

/** Each case's chance to pass, on each side. */
export type Chances = { before: number; after: number }[];

export const alike = (cases: number, before: number, after = before): Chances =>
  Array(cases).fill({ before, after });

/** Of many simulated builds: the share that fails with and without asking again, and the added trials. */
export async function simulateGate(
  chances: Chances,
  builds: number,
  { minPass = 0, maxRegressions = 0, among = 1 }: Partial<Thresholds> & { among?: number } = {},
): Promise<{ blocked: number; blockedAtOnce: number; addedTrials: number }> {
  const random = seededRandom(1, chances.length);
  const draw = (chance: number) => (random() < chance ? "passed" : "failed");
  const roundOf = (ids: string[]): Round =>
    new Map(
      ids.map((id) => [id, { before: draw(chances[id].before), after: draw(chances[id].after) }]),
    );
  let [blocked, blockedAtOnce, added] = [0, 0, 0];
  for (let build = 0; build < builds; build++) {
    let [fails, failsAtOnce] = [false, false];
    for (let combination = 0; combination < among; combination++) {
      const outcomes = roundOf(Object.keys(chances));
      const differences = [...outcomes.values()].map(
        ({ before, after }) => Number(after === "passed") - Number(before === "passed"),
      );
      const regressed = Object.keys(chances).filter((id) => differences[id] < 0);
      const pValue = pairedPValue(differences);
      const isWorse = pValue <= ALPHA && differences.reduce((a, b) => a + b) < 0;
      const passed = [...outcomes.values()].filter(({ after }) => after === "passed").length;
      const cleared = await askAgain(
        {
          outcomes,
          comparison: { verdict: isWorse ? "worse" : "inconclusive", pValue, regressed },
        },
        { minPass, maxRegressions, among },
        async (ids, sides) => {
          added += ids.length * (sides === "both" ? 2 : 1);
          return roundOf(ids);
        },
      );
      failsAtOnce ||=
        isWorse || regressed.length > maxRegressions || passed / chances.length < minPass;
      fails ||=
        (isWorse && !cleared.worse) ||
        regressed.length - cleared.regressions.length > maxRegressions ||
        (passed + cleared.failures.length) / chances.length < minPass;
    }
    blocked += Number(fails);
    blockedAtOnce += Number(failsAtOnce);
  }
  const addedTrials = added / (builds * among * chances.length * 2);
  return { blocked: blocked / builds, blockedAtOnce: blockedAtOnce / builds, addedTrials };
}
