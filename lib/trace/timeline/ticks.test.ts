import fc from "fast-check";
import { expect, test } from "vitest";
import { formatDuration } from "../format";
import { liveSpan, ticksOf } from "./ticks";

test.each([
  [3, "0 ms, 1 ms, 2 ms, 3 ms"],
  [1240, "0 ms, 500 ms, 1 s"],
  [140_000, "0 ms, 30 s, 1 min, 1 min 30 s, 2 min"],
  [300_000, "0 ms, 1 min, 2 min, 3 min, 4 min, 5 min"],
])("a run of %i ms has round ticks", (span, labels) => {
  expect(ticksOf(span, 5).map(formatDuration).join(", ")).toBe(labels);
});

test("any run gets two to six ticks with distinct labels, and a live axis that holds it", () => {
  fc.assert(
    fc.property(fc.double({ min: 0, max: 8, noNaN: true }), (exponent) => {
      const span = 10 ** exponent;
      const labels = ticksOf(span, 5).map(formatDuration);
      expect(new Set(labels).size).toBe(labels.length);
      expect(labels.length).toBeGreaterThanOrEqual(2);
      expect(labels.length).toBeLessThanOrEqual(6);
      expect(liveSpan(span)).toBeGreaterThan(span);
    }),
    { seed: 1, numRuns: 500 },
  );
});
