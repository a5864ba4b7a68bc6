import { expect, test } from "vitest";
import { NAIVE } from "@/lib/domain/guard-presets";
import { splitEvent } from "@/lib/store/runs/event-preview";
import { playTurn } from "@/test-support/play-turn";
import { compareCalls } from "./compare-calls";
import { divergenceOf } from "./divergence";
import { differentEndings } from "./endings";

/** A run's events as a viewer gets them. */
async function play(replies, result = "fine") {
  const tools = { a: { execute: () => result } };
  const { events } = await playTurn({ tools, replies, guards: NAIVE });
  return events.map((event) => splitEvent(event, new Map()).preview);
}
const failing = (kind, message, status) =>
  play([{ finish: "error", error: { kind, message, status, retryable: false } }]);

test("two failures differ by their kind, and not by the provider's wording", async () => {
  const limited = await failing("rate-limit", "Request 1 was refused.", 429);
  const broken = await failing("interrupted", "It broke off.");
  expect(differentEndings(limited, broken)).toEqual([
    "Failed (model 429 rate limit): Request 1 was refused.",
    "Failed (model interrupted): It broke off.",
  ]);
  expect(compareCalls(limited, broken).differs).toBe("ending");
  const again = await failing("rate-limit", "Request 2 was refused.", 429);
  expect(differentEndings(limited, again)).toBeUndefined();
});

test.each([
  ["data and nothing", { rows: [1] }, {}],
  ["long results, after their opening", `${"x".repeat(9_000)}a`, `${"x".repeat(9_000)}b`],
])("results differ: %s", async (_, one, other) => {
  const [before, same, now] = await Promise.all(
    [one, one, other].map((each) => play([[["a"]]], each)),
  );
  expect(divergenceOf(before, now)).toMatchObject({ step: 1, over: "results" });
  expect(compareCalls(before, now).differs).toBe("results");
  expect(compareCalls(before, same).differs).toBe("nothing");
});
