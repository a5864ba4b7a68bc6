import { describe, expect, test } from "vitest";
import { HARDENED } from "@/lib/domain/guard-presets";
import { playTurn } from "@/test-support/play-turn";

const failing = (error, times = Number.POSITIVE_INFINITY) => ({
  execute(_, { run }) {
    if (run <= times) throw error;
    return "recovered";
  },
});
const calling = (name, input) => ({ execute: (_, { callTool }) => callTool(name, input) });
const callA = (tools, play = {}) =>
  playTurn({ tools, replies: [[["a", { city: "Oslo" }]]], ...play });
const ran = ({ runs }) => runs.map(({ tool }) => tool).join(" ");

describe("retries", () => {
  test.each([
    [{ status: 429 }, "read", 3],
    [{ status: 503 }, "idempotent", 3],
    [{ code: "ECONNRESET" }, "read", 3],
    [{ status: 404 }, "read", 1],
    [{ message: "429 rate limit" }, "read", 1],
    [{ status: 429, retryAfterMs: 3_600_000 }, "read", 1],
    [{ status: 429 }, "write", 3],
    [{ code: "ECONNREFUSED" }, "write", 3],
    [{ status: 503 }, "write", 1],
    [{ code: "ECONNRESET" }, "write", 1],
  ])("%o from a %s takes %i attempts", async (error, effect, attempts) => {
    const { runs, outcomes } = await callA({ a: { ...failing(error), effect } });
    expect([runs.length, outcomes]).toEqual([attempts, ["tool-error"]]);
  });

  test("back off, with jitter", async () => {
    const { all, outcomes } = await callA({ a: failing({ status: 500 }, 2) });
    const [first, second] = all("call-retry").map(({ waitMs }) => waitMs);
    expect(Math.abs(first - 500)).toBeLessThanOrEqual(125);
    expect(Math.abs(second - 1000)).toBeLessThanOrEqual(250);
    expect(second).not.toBe(first * 2);
    expect(outcomes).toEqual(["ok"]);
  });

  test("honour Retry-After", async () => {
    const { runs } = await callA({ a: failing({ status: 429, retryAfterMs: 4000 }, 1) });
    expect(runs.map(({ at }) => at)).toEqual([0, 4000]);
  });
});

describe("a write", () => {
  test("is logged before it runs", async () => {
    expect((await callA({ a: { effect: "write" } })).runs[0].flushed).toBe(true);
  });

  test("that timed out is neither repeated nor replaced by its fallback", async () => {
    const a = {
      effect: "write",
      timeoutMs: 100,
      fallback: { tool: "b" },
      execute: () => new Promise(() => {}),
    };
    const played = await callA({ a, b: {} });
    expect([ran(played), played.outcomes, played.notices]).toEqual([
      "a",
      ["timeout"],
      ["write-not-repeated"],
    ]);
  });

  test.each([
    [true, "ok", "a"],
    [false, "denied", ""],
  ])("waits for approval: %s", async (allowed, outcome, runs) => {
    const played = await callA({ a: { needsApproval: true } }, { approve: async () => allowed });
    expect([played.outcomes, ran(played)]).toEqual([[outcome], runs]);
  });
});

describe("a fallback", () => {
  const down = failing({ status: 404 });

  test("gets the arguments mapped", async () => {
    const { runs, outcomes } = await callA({
      a: { ...down, fallback: { tool: "b", arguments: { city: "place" } } },
      b: {},
    });
    expect([runs[1].input, outcomes]).toEqual([{ place: "Oslo" }, ["ok"]]);
  });

  test("is skipped when they would be invalid", async () => {
    const played = await callA({
      a: { ...down, fallback: { tool: "b" } },
      b: { inputSchema: { type: "object", required: ["place"] } },
    });
    expect([ran(played), played.notices]).toEqual(["a", ["fallback-skipped"]]);
  });

  test("that leads back is a cycle", async () => {
    const { ends } = await callA({
      a: { ...down, fallback: { tool: "b" } },
      b: { ...down, fallback: { tool: "a" } },
    });
    expect(ends[0]).toMatchObject({
      outcome: "cycle",
      result: { message: expect.stringContaining("a → b → a") },
    });
  });
});

describe("a tool that calls tools", () => {
  test("holds no slot while it waits", async () => {
    const { outcomes, all } = await callA(
      { a: calling("b"), b: calling("c"), c: {} },
      { guards: { parallel: { on: true, atOnce: 1 } } },
    );
    expect(outcomes).toEqual(["ok", "ok", "ok"]);
    expect(all("call-start").map(({ parentId }) => parentId)).toEqual([
      undefined,
      "c1_0",
      "c1_0/1",
    ]);
  });

  test("leaves attemptWithRetries to the innermost call", async () => {
    expect(ran(await callA({ a: calling("b"), b: failing({ status: 503 }) }))).toBe("a b b b");
  });

  test("is a write once its child wrote", async () => {
    const a = {
      execute: (_, { callTool }) => callTool("b").then(() => Promise.reject({ status: 429 })),
    };
    expect(ran(await callA({ a, b: { effect: "write" } }))).toBe("a b");
  });

  test("is not cleared by its child's 429", async () => {
    const a = { ...calling("b"), effect: "write", fallback: { tool: "c" } };
    expect(ran(await callA({ a, b: failing({ status: 429 }), c: {} }))).toBe("a b b b");
  });

  test("passes its deadline down", async () => {
    const { ends } = await callA({
      a: { ...calling("b"), timeoutMs: 100 },
      b: { execute: () => new Promise(() => {}) },
    });
    expect(ends).toMatchObject([
      { outcome: "timeout", at: 100 },
      { outcome: "timeout", at: 100 },
    ]);
  });

  test("is stopped by a cycle, shown as its path", async () => {
    const { ends, end } = await callA({ a: calling("b"), b: calling("a") });
    expect(ends[0]).toMatchObject({
      outcome: "cycle",
      result: { message: expect.stringContaining("a → b → a") },
    });
    expect(end.status).toBe("completed");
  });

  test("may call itself with new arguments, down to the depth limit", async () => {
    const { runs, end } = await callA({
      a: { execute: (_, { callTool, run }) => callTool("a", { run }) },
    });
    expect(runs).toHaveLength(HARDENED.limits.depth);
    expect(end).toMatchObject({ status: "limit", reason: expect.stringContaining("depth") });
  });
});

describe("an injected fault", () => {
  test.each([
    ["latency", "ok"],
    ["tool-429", "tool-error"],
    ["tool-500", "tool-error"],
    ["timeout", "timeout"],
    ["empty-result", "ok"],
    ["partial-result", "ok"],
    ["broken-json", "malformed-json"],
    ["truncated-json", "truncated"],
    ["wrong-types", "invalid-arguments"],
    ["invented-name", "unknown-tool"],
  ])("%s is marked, and strikes only its tool", async (kind, outcome) => {
    const inputSchema = { type: "object", properties: { city: { type: "string" } } };
    const { outcomes, all } = await playTurn({
      tools: { a: { inputSchema }, b: {} },
      replies: [
        [
          ["a", { city: "Oslo" }],
          ["b", { city: "Oslo" }],
        ],
      ],
      faults: [{ kind, rate: 1, toolId: "a" }],
    });
    expect(outcomes).toEqual([outcome, "ok"]);
    expect(all("notice")[0]).toMatchObject({ from: "fault", kind, callId: "c1_0" });
  });

  test.each(["model-429", "model-500", "cut-stream"] as const)(
    "%s is retried, and strikes no more often than allowed",
    async (kind) => {
      const { all, end } = await callA({ a: {} }, { faults: [{ kind, rate: 1, atMost: 1 }] });
      expect([all("step-retry").length, end.status]).toEqual([1, "completed"]);
    },
  );

  test("strikes at its rate, in the same places for the same seed", async () => {
    const play = (seed) =>
      playTurn({
        tools: { a: {} },
        replies: [Array(200).fill(["a"])],
        faults: [{ kind: "broken-json", rate: 0.3 }],
        options: { seed },
      }).then(({ outcomes }) => outcomes);
    const outcomes = await play(7);
    expect(Math.abs(outcomes.filter((outcome) => outcome !== "ok").length - 60)).toBeLessThan(20);
    expect(await play(7)).toEqual(outcomes);
    expect(await play(8)).not.toEqual(outcomes);
  });
});
