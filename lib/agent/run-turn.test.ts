import { describe, expect, test } from "vitest";
import { HARDENED } from "@/lib/domain/guard-presets";
import { applyEdits } from "@/lib/schema/edits";
import { playTurn } from "@/test-support/play-turn";

const slow = (ms) => ({ execute: (_, { wait }) => wait(ms).then(() => ms) });
const hangs = { execute: () => new Promise(() => {}) };
const limits = (changes) => ({ limits: { ...HARDENED.limits, ...changes } });
const rateLimit = (retryAfterMs) => ({
  finish: "error",
  error: { kind: "rate-limit", message: "Slow down", retryable: true, retryAfterMs },
});

describe("the calls of a step", () => {
  const play = { tools: { a: slow(300), b: slow(100) }, replies: [[["a"], ["b"]]] };

  test("overlap, end when they end, and go back in call order", async () => {
    const { all, requests, end } = await playTurn(play);
    expect(all("call-end").map(({ result, at }) => [result, at])).toEqual([
      [100, 100],
      [300, 300],
    ]);
    expect(requests[1].messages.map(({ role }) => role)).toEqual(["user", "assistant", "tool"]);
    expect(requests[1].messages[2].results.map(({ content }) => content)).toEqual([300, 100]);
    expect(end).toMatchObject({ status: "completed", at: 300 });
  });

  test.each([
    { on: false, atOnce: 8 },
    { on: true, atOnce: 1 },
  ])("take turns under %o", async (parallel) => {
    const { runs, all } = await playTurn({ ...play, guards: { parallel } });
    expect(runs.map(({ at }) => at)).toEqual([0, 300]);
    expect(all("call-wait")).toMatchObject([{ callId: "c1_1", on: "slot" }]);
  });

  test("reach the original behind a merged tool", async () => {
    const branches = [
      { value: "first", toolId: "a" },
      { value: "second", toolId: "b" },
    ];
    const merge = { kind: "merge", name: "both", description: "", parameter: "scope", branches };
    const { runs, outcomes } = await playTurn({
      tools: { a: {}, b: {} },
      edit: (tools) => applyEdits(tools, [merge]).tools,
      replies: [
        [
          ["both", { scope: "second", n: 1 }],
          ["both", { scope: "third" }],
        ],
      ],
    });
    expect(runs).toMatchObject([{ tool: "b", input: { n: 1 } }]);
    expect(outcomes).toEqual(["ok", "invalid-arguments"]);
  });
});

describe("a run ends", () => {
  const forever = Array.from({ length: 50 }, (_, n) => [["a", { n }]]);

  test.each([
    [{ steps: 3 }, "3 steps", 3],
    [{ calls: 2 }, "2 calls", 2],
    [{ runMs: 250 }, "time limit", 3],
  ])("at the limit %o, and says which", async (limit, reason, ran) => {
    const { end, runs } = await playTurn({
      tools: { a: slow(100) },
      replies: forever,
      guards: limits(limit),
    });
    expect(end).toMatchObject({ status: "limit", reason: expect.stringContaining(reason) });
    expect(runs).toHaveLength(ran);
  });

  test("when it has cost too much", async () => {
    const costly = (id) => ({
      parts: [{ type: "call", id, name: "a", arguments: "" }],
      usage: { costUsd: 0.6 },
    });
    const { end, requests } = await playTurn({
      tools: { a: {} },
      replies: ["x", "y", "z"].map(costly),
      guards: limits({ costUsd: 1 }),
    });
    expect(end.reason).toContain("cost limit");
    expect(requests).toHaveLength(2);
  });

  test("at once on Stop, though a handler ignores it", async () => {
    const { outcomes, end } = await playTurn({
      tools: { a: slow(10), b: hangs },
      replies: [[["a"], ["b"]]],
      stopAt: 50,
    });
    expect(outcomes).toEqual(["ok", "cancelled"]);
    expect(end).toMatchObject({ status: "cancelled", at: 50 });
  });

  test("after the first reply when only that is wanted", async () => {
    const { runs, end } = await playTurn({
      tools: { a: {} },
      replies: [[["a"]]],
      options: { seed: 1, firstStep: true },
    });
    expect([runs, end.status]).toEqual([[], "completed"]);
  });
});

describe("a model's error", () => {
  test("is retried after the wait that it asks for", async () => {
    const { all, end } = await playTurn({ tools: {}, replies: [rateLimit(7000)] });
    expect(all("step-retry")).toMatchObject([{ waitMs: 7000, error: { message: "Slow down" } }]);
    expect(end).toMatchObject({ status: "completed", at: 7000 });
  });

  test("fails the run after three attempts", async () => {
    const { requests, end } = await playTurn({ tools: {}, replies: Array(5).fill(rateLimit()) });
    expect(requests).toHaveLength(3);
    expect(end).toMatchObject({ status: "failed", reason: "Slow down" });
  });

  test("is not waited out for a day", async () => {
    const { all, end } = await playTurn({ tools: {}, replies: [rateLimit(90_000_000)] });
    expect(all("notice")[0].message).toContain("25 h");
    expect(end).toMatchObject({ status: "failed", at: 0 });
  });

  test("keeps the calls that came with it from running", async () => {
    const parts = [{ type: "call", id: "x", name: "a", arguments: "{}" }];
    const error = { kind: "quota", message: "No credit", retryable: false };
    const { runs, end } = await playTurn({ tools: { a: {} }, replies: [{ parts, error }] });
    expect([runs, end.status]).toEqual([[], "failed"]);
  });
});

describe("tool choice", () => {
  test("is forced for the first step only", async () => {
    const toolChoice = { toolId: "a" };
    const { requests, notices } = await playTurn({
      tools: { a: {} },
      replies: [[["a"]]],
      toolChoice,
    });
    expect(requests.map((request) => request.toolChoice)).toEqual([toolChoice, "auto"]);
    expect(notices).toEqual([]);
  });

  test.each([
    ["required", "Hello."],
    [{ toolId: "a" }, [["b"]]],
    ["none", [["a"]]],
  ])("%o is reported when ignored", async (toolChoice, reply) => {
    const { notices, runs } = await playTurn({
      tools: { a: {}, b: {} },
      replies: [reply],
      toolChoice,
    });
    expect(notices).toEqual(["tool-choice-ignored"]);
    expect(runs.filter(({ tool }) => tool === "a")).toEqual([]);
  });
});

test("a model that only talks of a call is nudged once", async () => {
  const { all, notices, end } = await playTurn({
    tools: { tide: {} },
    replies: Array(5).fill("I'll call tide now."),
  });
  expect(all("user-message").map(({ by }) => by)).toEqual(["user", "guard"]);
  expect(notices).toEqual(["described-call", "described-call"]);
  expect(end.status).toBe("completed");
});

test("a reply cut by the output cap is flagged", async () => {
  const { notices } = await playTurn({
    tools: {},
    replies: [{ parts: [{ type: "text", text: "High wat" }], finish: "length" }],
  });
  expect(notices).toEqual(["length"]);
});
