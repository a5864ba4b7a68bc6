import { expect, test } from "vitest";
import { virtualClock } from "@/test-support/virtual-clock";
import { createBackoff } from "./backoff";

const OK = { parts: [], finish: "stop", usage: {}, notices: [] };
const refusal = (retryAfterMs) => ({
  ...OK,
  error: { kind: "rate-limit", message: "Slow down", retryAfterMs },
});

async function ask(count, answer) {
  const clock = virtualClock();
  const backoff = createBackoff(8, clock);
  const askedAt = [];
  const waits = [];
  let underWay = 0;
  const model = {
    async step() {
      askedAt.push(clock.now());
      const reply = answer(clock.now(), ++underWay);
      await new Promise((resolve) => clock.after(10, resolve));
      underWay -= 1;
      return reply;
    },
  };
  const paced = backoff.pace(model, (ms) => waits.push(ms));
  const all = Promise.all(
    Array.from({ length: count }, () => paced.step({ signal: new AbortController().signal })),
  );
  await clock.drive(all);
  return { replies: await all, askedAt, waits };
}

test("one refusal holds back every trial for as long as the provider asks", async () => {
  const { replies, askedAt, waits } = await ask(20, (now, underWay) =>
    now === 0 && underWay === 1 ? refusal(5_000) : OK,
  );
  expect(replies.filter(({ error }) => error)).toEqual([]);
  expect(askedAt.filter((at) => at > 0 && at < 5_000)).toEqual([]);
  expect(replies[0].notices[0].kind).toBe("backed-off");
  expect(Math.max(...waits)).toBeGreaterThanOrEqual(5_000);
});

test("a provider that takes two at once loses no trial", async () => {
  const { replies } = await ask(60, (_, underWay) => (underWay > 2 ? refusal() : OK));
  expect(replies.filter(({ error }) => error)).toEqual([]);
});

test("it gives up on a limit that never lifts, or lifts in an hour", async () => {
  expect((await ask(1, () => refusal())).askedAt).toHaveLength(8);
  expect((await ask(1, () => refusal(3_600_000))).askedAt).toHaveLength(1);
});
