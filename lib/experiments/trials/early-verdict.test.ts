import { mean } from "simple-statistics";
import { expect, test } from "vitest";
import { Plan } from "@/lib/domain/experiment";
import { HARDENED } from "@/lib/domain/guard-presets";
import { AS_WRITTEN } from "@/lib/domain/new-project";
import { seededRandom } from "@/lib/utils/random";
import { resultsOf } from "../results/results";
import { sequentialTest } from "../results/sequential-test";
import { pairedPValue } from "../results/statistics";
import { watchForVerdicts } from "./early-verdict";
import { scheduleOf } from "./schedule";
import { placeOf, trialAt } from "./trial-run";

const model = { provider: "ollama", id: "m" };
const arm = { label: "", variant: AS_WRITTEN, model, guards: HARDENED, faults: [] };

function designOf(count, fields = {}) {
  const cases = Array.from({ length: count }, (_, at) => ({
    id: `${at}`,
    prompt: `${at}`,
    expect: [],
  }));
  return { cases, plan: Plan.parse({ name: "", arms: [arm, arm], stopEarly: true, ...fields }) };
}

/** Runs the real schedule and stopping rule. `passes` is by case and arm. */
async function simulate(design, passes) {
  const trials = [];
  const isSettled = watchForVerdicts(design, async () => trials);
  for (const position of scheduleOf(design)) {
    const place = placeOf(design, position);
    const ok = passes[place.test.id][place.arm];
    const failure = ok ? undefined : "wrong-tool";
    const grade = { firstTry: ok, recovered: ok, failure, confusions: [], steps: 1, durationMs: 1 };
    trials.push({ position, runId: "", grade });
    if (await isSettled()) break;
  }
  const graded = trials.map((trial) => trialAt(design, trial));
  return { ...resultsOf(design, graded, []).comparisons[0], calls: trials.length };
}

test.each([30, 100, 1000])(
  "with a look after each of %i groups that differ, and one at the end, equal arms are called different at most 5% of the time",
  (groups) => {
    const random = seededRandom(groups);
    const wrong = Array.from({ length: 1000 }, () => {
      const differences = Array.from({ length: groups }, () => (random() < 0.5 ? 1 : -1));
      return Number(
        2 * Math.min(sequentialTest(differences).pValue, pairedPValue(differences)) <= 0.05,
      );
    });
    expect(mean(wrong)).toBeLessThanOrEqual(0.05);
  },
);

test("a gain of 30 points on 100 cases, with 5% regressing, takes at most half the calls", async () => {
  const runs = [];
  for (let seed = 0; seed < 40; seed++) {
    const random = seededRandom(seed);
    const passes = Array.from({ length: 100 }, random).map((draw) =>
      draw < 0.35 ? [false, true] : [true, draw >= 0.4],
    );
    runs.push(await simulate(designOf(100, { seed }), passes));
  }
  expect(runs.filter(({ verdict }) => verdict === "better").length).toBeGreaterThanOrEqual(39);
  expect(mean(runs.map(({ calls }) => calls))).toBeLessThanOrEqual(100);
  const early = runs.find(({ calls }) => calls < 100);
  expect(early.words).toMatch(/^Better: .* The other \d+ cases were not needed for this verdict/);
});

test("a file that lists its fixed cases first does not stop on them", async () => {
  const passes = Array.from({ length: 60 }, (_, at) => [at >= 30, at < 30]);
  expect(await simulate(designOf(60), passes)).toMatchObject({
    verdict: "inconclusive",
    calls: 120,
  });
});

test.each([true, false])("the schedule has every trial once (stopEarly: %s)", (stopEarly) => {
  const schedule = scheduleOf(designOf(70, { stopEarly, repeats: 3 }));
  expect(schedule.toSorted((a, b) => a - b)).toEqual([...Array(420).keys()]);
});
