import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { seededRandom } from "@/lib/utils/random";
import { compare } from "./compare";
import { pairedPValue, passK, rateOf } from "./statistics";

const SIMULATIONS = 1_000;

/** Each row is a case: its repeats before, its repeats after, and its group. `null` is an outage. */
function compared(rows, more = {}) {
  const table = (side) =>
    rows.map((row) =>
      row[side].map((pass) => ({
        firstTry: !!pass,
        outage: pass === null,
        failure: pass === false ? "wrong-tool" : undefined,
      })),
    );
  const cases = rows.map((row, index) => ({ id: `c${index}`, prompt: `q${index}`, group: row[2] }));
  const fixed = {
    arm: 1,
    baseline: 0,
    addedTokens: 0,
    among: 1,
    isFinished: true,
    usesMatcher: false,
  };
  return compare({ cases, before: table(0), after: table(1), ...fixed, ...more });
}
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const shareOf = (label, isHit) =>
  times(SIMULATIONS, (seed) => isHit(seededRandom(seed, label))).filter(Boolean).length /
  SIMULATIONS;
const WIN = [[false], [true]];
const LOSS = [[true], [false]];

describe("in seeded simulations", () => {
  test.each([
    [20, 1],
    [50, 1],
    [200, 1],
    [30, 5],
  ])(
    "equal arms on %i cases x %i repeats are called different at most 5% of the time",
    (cases, repeats) => {
      const different = shareOf("equal", (random) => {
        const tries = (chance) => times(repeats, () => random() < chance);
        const rows = times(cases, () => 0.4 + 0.6 * random()).map((chance) => [
          tries(chance),
          tries(chance),
        ]);
        return compared(rows).verdict !== "inconclusive";
      });
      expect(different).toBeLessThanOrEqual(0.05);
    },
  );

  test("so are arms whose luck repeats over paraphrases and repeats", () => {
    const simulate = (isGrouped) => (random) => {
      const rows = times(25, (group) => {
        const luck = [random() < 0.7, random() < 0.7].map((pass) => [pass, pass, pass]);
        return times(4, () => [...luck, isGrouped ? `g${group}` : undefined]);
      });
      return compared(rows.flat()).verdict !== "inconclusive";
    };
    expect(shareOf("luck", simulate(true))).toBeLessThanOrEqual(0.05);
    expect(shareOf("luck", simulate(false))).toBeGreaterThan(0.2);
  });

  test("a gain of 30 points on 50 cases, with 5% regressing, is found at least 90% of the time", () => {
    const found = shareOf("gain", (random) => {
      const rows = times(50, random).map((draw) =>
        draw < 0.35 ? WIN : draw < 0.4 ? LOSS : [[true], [true]],
      );
      return compared(rows).verdict === "better";
    });
    expect(found).toBeGreaterThanOrEqual(0.9);
  });

  test("the interval holds the true rate about 95% of the time, with paraphrases too", () => {
    for (const size of [1, 4]) {
      const held = shareOf("interval", (random) => {
        const { low, high } = rateOf(times(30, () => Array(size).fill(Number(random() < 0.85))));
        return low <= 0.85 && high >= 0.85;
      });
      expect(held).toBeGreaterThan(0.93);
    }
  });

  test("as many cases as it asks for do settle a gain of that size, most of the time", () => {
    const sample = [
      ...times(6, () => WIN),
      ...times(2, () => LOSS),
      ...times(32, () => [[true], [true]]),
    ];
    const { verdict, casesNeeded } = compared(sample);
    expect(verdict).toBe("inconclusive");
    const found = shareOf("needed", (random) => {
      return (
        compared(times(casesNeeded, () => sample[Math.floor(random() * 40)])).verdict === "better"
      );
    });
    expect(found).toBeGreaterThan(0.7);
    expect(found).toBeLessThan(0.92);
  });
});

test("six wins and no loss are the least that is better, and repeats are not new cases", () => {
  expect(compared(times(6, () => WIN))).toMatchObject({ verdict: "better", pValue: 0.03125 });
  expect(compared(times(6, () => LOSS)).verdict).toBe("worse");
  expect(compared(times(5, () => [Array(20).fill(false), Array(20).fill(true)])).verdict).toBe(
    "inconclusive",
  );
  expect(
    compared(
      times(6, () => WIN),
      { among: 2 },
    ).verdict,
  ).toBe("inconclusive");
});

test("an outage takes its pair out of both arms", () => {
  const result = compared([
    [[null], [true]],
    [[true], [null]],
    [
      [false, null],
      [false, true],
    ],
    WIN,
  ]);
  expect(result).toMatchObject({
    cases: 2,
    fixed: ["c3"],
    regressed: [],
    stillFailing: ["c2"],
    gain: 0.5,
  });
});

test("the words hold regressions, tokens and the matcher's caveat, and no verdict comes early", () => {
  const rows = [...times(12, () => WIN), LOSS];
  expect(compared(rows, { addedTokens: 40, usesMatcher: true }).words).toBe(
    "Better: 12 of 13 cases fixed and 1 regressed, up 84.6 points. That is unlikely to be chance (p = 0.0034). It adds about 40 tokens in each request. This is a keyword match by the built-in matcher, untested on an LLM.",
  );
  expect(compared(rows, { isFinished: false })).toMatchObject({
    verdict: "inconclusive",
    words: expect.stringMatching(/^No verdict until/),
  });
});

test("the p-value is that of trying every sign", () => {
  fc.assert(
    fc.property(fc.array(fc.integer({ min: -4, max: 4 }), { maxLength: 9 }), (differences) => {
      const sums = differences.reduce(
        (all, each) => all.flatMap((sum) => [sum + each, sum - each]),
        [0],
      );
      const asFar = sums.filter((sum) => Math.abs(sum) >= Math.abs(sums[0])).length;
      expect(pairedPValue(differences)).toBeCloseTo(asFar / sums.length, 10);
    }),
    { seed: 1 },
  );
  // By the binomial distribution, 5,100 heads or tails in 10,000 have a chance of 0.0466.
  expect(pairedPValue(times(10_000, (index) => (index < 5_100 ? 1 : -1)))).toBeCloseTo(0.0466, 3);
});

test("intervals and pass^k agree with their formulas", () => {
  const { low, high } = rateOf(times(20, (index) => [Number(index < 14)]));
  expect([low, high]).toEqual([expect.closeTo(0.481, 3), expect.closeTo(0.855, 3)]);
  expect(rateOf(times(10, () => [1]))).toMatchObject({ low: expect.closeTo(0.722, 3), high: 1 });
  expect([1, 2, 3, 4].map((k) => passK(3, 4, k))).toEqual([0.75, 0.5, 0.25, 0]);
});
