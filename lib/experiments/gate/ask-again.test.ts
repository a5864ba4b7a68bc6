import { expect, test } from "vitest";
import { alike, simulateGate } from "@/test-support/simulate-gate";
import { askAgain, NOTHING_CLEARED } from "./ask-again";

test.each([20, 100, 500])(
  "of %i cases, chance rarely fails a build, and a regression does",
  async (cases) => {
    const blocked = async (chances, options?) =>
      (await simulateGate(chances, 200, options)).blocked;
    expect(await blocked(alike(cases, 0.9), { minPass: 0.9 })).toBeLessThan(0.05);
    expect(await blocked([...alike(cases / 5, 0.5), ...alike(cases * 0.8, 1)])).toBeLessThan(0.05);
    expect(await blocked([...alike(1, 1, 0), ...alike(cases - 1, 0.9)])).toBe(1);
    expect(await blocked(alike(cases, 0.9, 0.5))).toBeGreaterThan(0.75);
  },
);

test("a model that always answers alike meets exactly the minimum that it would have met at once", async () => {
  const chances = [...alike(17, 1), ...alike(3, 0)];
  expect((await simulateGate(chances, 1, { minPass: 0.9 })).blocked).toBe(1);
  expect(await simulateGate(chances, 1, { minPass: 0.85 })).toMatchObject({
    blocked: 0,
    addedTrials: 0,
  });
});

test("what cannot be asked again stands", async () => {
  const outcomes = new Map([["a", { before: "passed", after: "failed" }]]);
  const comparison = { verdict: "inconclusive", pValue: 1, regressed: ["a"] };
  const cleared = await askAgain(
    { outcomes, comparison },
    { maxRegressions: 0, among: 1 },
    async () => undefined,
  );
  expect(cleared).toEqual(NOTHING_CLEARED);
});
