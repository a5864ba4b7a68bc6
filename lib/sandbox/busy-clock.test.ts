import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { startBusyClock } from "./busy-clock";

test("waiting uses none of the time, and computing uses it up", async () => {
  const timeLeft = startBusyClock(200);
  await sleep(300);
  expect(timeLeft()).toBeGreaterThan(0);
  while (timeLeft() > 0);
});
