import { expect, test } from "vitest";
import { HARDENED } from "@/lib/domain/guard-presets";
import { playTurn } from "@/test-support/play-turn";

test("while a person types, the deadlines above the call stand still, and no other does", async () => {
  const typesForMs = 10 * HARDENED.limits.runMs;
  const { events } = await playTurn({
    typesForMs,
    tools: {
      ask: { handler: { kind: "manual" }, timeoutMs: 10 },
      outer: {
        timeoutMs: 100,
        effect: "write",
        async execute(_, { callTool, wait }) {
          await wait(60);
          await callTool("ask");
          return wait(60);
        },
      },
      slow: { timeoutMs: 500, effect: "write", execute: (_, { wait }) => wait(1000) },
    },
    replies: [[["outer"], ["slow"]]],
  });
  const ends = events
    .filter(({ type }) => type === "call-end")
    .map(({ outcome, at }) => [outcome, at]);
  expect(ends).toEqual([
    ["timeout", 500],
    ["ok", typesForMs + 60],
    ["timeout", typesForMs + 100],
  ]);
  expect(events.at(-1).status).toBe("completed");
});
