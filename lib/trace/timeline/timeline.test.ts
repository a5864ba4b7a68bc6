import { describe, expect, test } from "vitest";
import { playTurn } from "@/test-support/play-turn";
import { appendEvents } from "../append-events";
import { compareCalls } from "../compare/compare-calls";
import { endingOf } from "../ending";
import { summarize } from "../summary";
import { totalUsage } from "../usage";
import { flagsOf } from "./flags";
import { timelineOf } from "./timeline";

const taking = (ms, settings = {}) => ({
  ...settings,
  execute: (_, { wait }) => wait(ms).then(() => "fine"),
});
const failingOnce = (error, settings = {}) => ({
  ...settings,
  async execute(_, { run, wait }) {
    await wait(10);
    if (run === 1) throw error;
    return "fine";
  },
});
const counting = {
  inputSchema: { type: "object", properties: { n: { type: "integer" } }, required: ["n"] },
};
const modelError = (error) => ({ finish: "error", error: { message: "Slow down.", ...error } });
const rateLimit = modelError({
  kind: "rate-limit",
  status: 429,
  retryable: true,
  retryAfterMs: 2000,
});

const rowsOf = async (play) => timelineOf((await playTurn(play)).events).rows;
const bar = ({ segments }) =>
  segments
    .filter(({ kind }) => kind !== "checks")
    .map(({ kind, from, to, failed }) => `${kind} ${from}-${to}${failed ? " failed" : ""}`);
const labels = (row) => flagsOf(row).map(({ label }) => label);
const stamped = (drafts) => drafts.map((draft, seq) => ({ seq, at: seq, step: 1, ...draft }));

const fiveFaults = () =>
  playTurn({
    tools: { a: taking(50), b: failingOnce({ status: 429 }), c: counting },
    replies: [
      rateLimit,
      [["a"], ["b"], ["c", { n: "7" }]],
      [["c", { n: "many" }], ["c", '{"n":', true], ["d"]],
    ],
  });

describe("bars", () => {
  test("of parallel calls overlap, and a call without a slot waits", async () => {
    const rows = await rowsOf({
      tools: { a: taking(100), b: taking(30), c: taking(10) },
      replies: [[["a"], ["b"], ["c"]]],
      guards: { parallel: { on: true, atOnce: 2 } },
    });
    expect(rows.slice(1, 4).map(bar)).toEqual([
      ["attempt 0-100"],
      ["attempt 0-30"],
      ["slot 0-30", "attempt 30-40"],
    ]);
  });

  test("show each attempt and the wait between them", async () => {
    const [step, call] = await rowsOf({
      tools: { a: failingOnce({ status: 429, retryAfterMs: 1000 }) },
      replies: [rateLimit, [["a"]]],
    });
    expect(bar(step)).toEqual(["request 0-0 failed", "retry-wait 0-2000", "request 2000-2000"]);
    expect(bar(call)).toEqual([
      "attempt 2000-2010 failed",
      "retry-wait 2010-3010",
      "attempt 3010-3020",
    ]);
  });

  test("show a fallback, with no wait before it", async () => {
    const [, call] = await rowsOf({
      tools: { a: failingOnce({ status: 404 }, { fallback: { tool: "b" } }), b: taking(5) },
      replies: [[["a"]]],
    });
    expect(bar(call)).toEqual(["attempt 0-10 failed", "fallback 10-15"]);
    expect(labels(call)).toEqual(["tool 404", "fallback: b"]);
  });
});

test("a nested call stands under its caller, before the caller's siblings", async () => {
  const rows = await rowsOf({
    tools: { a: { execute: (_, { callTool }) => callTool("c") }, b: {}, c: {} },
    replies: [[["a"], ["b"]]],
  });
  const calls = rows.filter(({ kind }) => kind === "call");
  expect(calls.map(({ start, depth }) => `${start.name}${depth}`)).toEqual(["a1", "c2", "b1"]);
});

test("every fault is flagged by its kind, recovered from or not", async () => {
  const { rows } = timelineOf((await fiveFaults()).events);
  expect(rows.flatMap(labels)).toEqual([
    "model 429 rate limit",
    "tool 429",
    "repaired",
    "invalid arguments",
    "truncated",
    "unknown tool",
  ]);
  expect(flagsOf(rows[0])[0].message).toBe("Retry after 2 s: Slow down.");
});

test("an injected fault says so, and a repeated flag is counted", async () => {
  const [, call] = await rowsOf({
    tools: { a: {} },
    replies: [[["a"]]],
    faults: [{ kind: "tool-500", rate: 1, atMost: 2 }],
  });
  expect(flagsOf(call)).toMatchObject([
    { tone: "recovered", label: "tool 500", times: 2 },
    { tone: "injected", times: 2 },
  ]);
});

test("text and arguments show as they stream, and a retry discards them", () => {
  const events = stamped([
    { type: "step-start", toolChoice: "auto" },
    { type: "step-delta", part: "text", text: "Look" },
    { type: "step-delta", part: "text", text: "ing" },
    { type: "step-delta", part: "arguments", call: 0, name: "tide", text: '{"po' },
    { type: "step-delta", part: "arguments", call: 0, text: "rt" },
    { type: "step-retry", error: rateLimit.error, waitMs: 1 },
  ]);
  expect(timelineOf(events.slice(0, -1)).rows).toMatchObject([
    { text: "Looking" },
    { kind: "draft", name: "tide", arguments: '{"port', streaming: true },
  ]);
  expect(timelineOf(events).rows).toMatchObject([{ text: "" }]);
});

test("a step or call that has appeared keeps its key and its order", async () => {
  const { events } = await fiveFaults();
  const keysOf = (count) =>
    timelineOf(events.slice(0, count)).rows.flatMap(({ kind, key }) =>
      kind === "draft" ? [] : [key],
    );
  const all = keysOf(events.length);
  for (let count = 0; count < events.length; count++) {
    const keys = keysOf(count);
    expect(all.filter((key) => keys.includes(key))).toEqual(keys);
  }
});

test("batches that overlap add up to the run, with nothing doubled", async () => {
  const { events } = await fiveFaults();
  const batches = [events.slice(0, 5), events.slice(3, 9), events.slice(0, 2), events.slice(9)];
  expect(batches.reduce(appendEvents, [])).toEqual(events);
});

test("a total is unknown if any step's part is", async () => {
  const call = { type: "call", id: "c", name: "a", arguments: "{}" };
  const rows = await rowsOf({
    tools: { a: {} },
    replies: [
      { parts: [call], usage: { inputTokens: 5, costUsd: 0.01 } },
      { usage: { inputTokens: 7 } },
    ],
  });
  expect(totalUsage(rows)).toEqual({ inputTokens: 12 });
});

test("a failed run says what to do about its cause", async () => {
  const { events } = await playTurn({
    tools: {},
    replies: [modelError({ kind: "auth", retryable: false })],
  });
  expect(endingOf(timelineOf(events))).toMatchObject({
    reason: expect.stringContaining("Slow down."),
    advice: expect.stringContaining("key"),
  });
});

describe("a summary", () => {
  test("gives each call as it ran, or as it was written if it did not", async () => {
    expect(summarize((await fiveFaults()).events)).toMatchObject({
      status: "completed",
      answer: "Done.",
      calls: [
        { name: "a", outcome: "ok", attempts: 1 },
        { name: "b", outcome: "ok", attempts: 2 },
        { arguments: { n: 7 }, repairs: [{ before: "7" }] },
        { arguments: { n: "many" }, outcome: "invalid-arguments", attempts: 0 },
        { arguments: '{"n":', outcome: "truncated" },
        { name: "d", outcome: "unknown-tool" },
      ],
    });
  });

  test("is waiting only while a call awaits approval", async () => {
    const { events } = await playTurn({
      tools: { a: { needsApproval: true } },
      replies: [[["a"]]],
    });
    const asked = events.findIndex(({ type }) => type === "call-wait");
    const statuses = [0, asked, asked + 1, asked + 2].map(
      (count) => summarize(events.slice(0, count)).status,
    );
    expect(statuses).toEqual(["queued", "running", "waiting", "running"]);
  });

  test.each([
    [[["b"], ["b", { n: 1 }]], "Done.", { differs: "calls", before: ["a"], now: ["b ×2"] }],
    [[["a", "{"]], "Done.", { differs: "calls", now: ["a (malformed JSON)"] }],
    [[["a", { n: 1 }]], "Done.", { differs: "arguments" }],
    [[["a"]], "Other.", { differs: "answer" }],
    [[["a"]], "Done.", { differs: "nothing" }],
  ])("is compared with another: %j, %s", async (calls, answer, expected) => {
    const play = async (...replies) =>
      (await playTurn({ tools: { a: {}, b: {} }, replies })).events;
    expect(compareCalls(await play([["a"]]), await play(calls, answer))).toMatchObject(expected);
  });
});
