import { describe, expect, test } from "vitest";
import { NAIVE } from "@/lib/domain/guard-presets";
import { playTurn } from "@/test-support/play-turn";

const tide = {
  inputSchema: {
    type: "object",
    properties: { port: { type: "string" }, days: { type: "integer" } },
    required: ["port"],
  },
};
const callTide = (call, play = {}) => playTurn({ tools: { tide }, replies: [[call]], ...play });

describe("a call that cannot run", () => {
  test.each([
    [["tide", '{"port":'], "malformed-json", "not valid JSON"],
    [["tide", '{"port":"Brest"}{"port":"Cork"}'], "malformed-json", "2 JSON objects glued"],
    [["tide", '{"port":"Brest"}', true], "truncated", "cut off"],
    [["tide", ""], "invalid-arguments", "port"],
    [["tide", "[1]"], "invalid-arguments", "JSON object"],
    [["tide", `{"port":${"[".repeat(50_000)}`], "invalid-arguments", "nest deeper"],
    [["tide", { port: "Brest", days: "many" }], "invalid-arguments", "many"],
    [["tide", { port: "Brest", moon: true }], "invalid-arguments", "moon"],
    [["tides", { port: "Brest" }], "unknown-tool", '"didYouMean":["tide"]'],
    [["zzz_qqq"], "unknown-tool", "tide"],
  ])("case %# goes back as a result", async (call, outcome, hint) => {
    const { runs, requests, end } = await callTide(call);
    const [result] = requests[1].messages[2].results;
    expect(result).toMatchObject({ isError: true, content: { error: outcome } });
    expect(JSON.stringify(result.content)).toContain(hint);
    expect([runs, end.status]).toEqual([[], "completed"]);
  });
});

test.each(["functions.tide", "tide<|channel|>commentary"])(
  "%s is read as its tool",
  async (name) => {
    const { outcomes, notices } = await callTide([name, { port: "Brest" }]);
    expect([outcomes, notices]).toEqual([["ok"], ["decorated-name"]]);
  },
);

test("a repair is shown, and the log keeps what the model wrote", async () => {
  const { runs, all } = await callTide(["tide", { port: "7", days: "10" }]);
  expect(runs[0].input).toEqual({ port: "7", days: 10 });
  expect(all("call-repair")[0].repairs).toMatchObject([{ path: "days", before: "10", after: 10 }]);
  expect(all("call-start")[0].arguments).toEqual({ port: "7", days: "10" });
});

test("the naive loop hands over whatever came", async () => {
  const input = { days: "10", moon: true };
  expect((await callTide(["tide", input], { guards: NAIVE })).runs[0].input).toEqual(input);
});

describe("the same call again", () => {
  const fourTimes = Array(4).fill([["a", { id: 1 }]]);

  test("is stopped when nothing changes", async () => {
    const { outcomes } = await playTurn({ tools: { a: {} }, replies: fourTimes });
    expect(outcomes).toEqual(["ok", "ok", "repeated-call", "repeated-call"]);
  });

  test("goes on while the results change", async () => {
    const { outcomes } = await playTurn({
      tools: { a: { execute: (_, { run }) => run } },
      replies: fourTimes,
    });
    expect(outcomes).toEqual(["ok", "ok", "ok", "ok"]);
  });

  test("goes on after a write", async () => {
    const { outcomes } = await playTurn({
      tools: { a: {}, save: { effect: "write" } },
      replies: [[["a"]], [["a"]], [["save"]], [["a"]]],
    });
    expect(outcomes).toEqual(["ok", "ok", "ok", "ok"]);
  });
});

describe("a result", () => {
  const giving = (value, tool = {}) =>
    playTurn({ tools: { a: { execute: () => value, ...tool } }, replies: [[["a"]]] });

  test("that is oversized is cut for the model and kept whole", async () => {
    const { ends, requests } = await giving("x".repeat(50_000));
    expect(ends[0].result).toHaveLength(50_000);
    expect(requests[1].messages[2].results[0].content).toMatch(/^x{20000}\n\[Cut: .*50,000/);
  });

  test.each([[[]], [{}], [null], [" "], [{ items: [], total: 0 }]])(
    "%j is flagged as empty",
    async (value) => {
      expect((await giving(value)).notices).toEqual(["empty-result"]);
    },
  );

  test.each([[0], [false], [{ count: 0 }], [{ id: 1, tags: [] }]])(
    "%j is not empty",
    async (value) => {
      expect((await giving(value)).notices).toEqual([]);
    },
  );

  test("that fails its output schema is flagged", async () => {
    expect((await giving("4", { outputSchema: { type: "number" } })).notices).toEqual([
      "invalid-result",
    ]);
  });
});

describe("the cache", () => {
  const a = { cacheMs: 1000, execute: (_, { wait, run }) => wait(10).then(() => run) };
  const pause = { execute: (_, { wait }) => wait(2000) };
  const replies = [[["a"], ["a"], ["a", { n: 2 }]], [["a"]], [["pause"]], [["a"]]];
  const guards = { repeatedCalls: NAIVE.repeatedCalls };

  test("joins calls in flight, answers later ones, and expires", async () => {
    const { runs, notices } = await playTurn({ tools: { a, pause }, replies, guards });
    expect(notices).toEqual(["cache-joined", "cache-hit"]);
    expect(runs.filter(({ tool }) => tool === "a")).toHaveLength(3);
  });

  test("never holds a write", async () => {
    const { runs } = await playTurn({
      tools: { a: { ...a, effect: "write" }, pause },
      replies,
      guards,
    });
    expect(runs.filter(({ tool }) => tool === "a")).toHaveLength(5);
  });
});

describe("chaining", () => {
  const tools = {
    find: {
      execute: ({ ids }, { wait }) => wait(100).then(() => ({ rows: ids.map((id) => ({ id })) })),
    },
    bill: { dependsOn: [{ parameter: "customer", tool: "find", field: "rows.id" }] },
  };
  const find = (...ids) => ["find", { ids }];

  test.each([true, false])("orders calls and replaces a guess (parallel: %s)", async (on) => {
    const { runs } = await playTurn({
      tools,
      replies: [[["bill", { customer: "?" }], find("c7")]],
      guards: { parallel: { on, atOnce: 4 } },
    });
    expect(runs[1]).toMatchObject({ tool: "bill", input: { customer: "c7" }, at: 100 });
  });

  test("fills from an earlier turn", async () => {
    const results = [
      { callId: "x", name: "find", isError: false, content: { rows: [{ id: "c7" }] } },
    ];
    const { runs } = await playTurn({
      tools,
      history: [{ role: "tool", results }],
      replies: [[["bill"]]],
    });
    expect(runs[0].input).toEqual({ customer: "c7" });
  });

  test.each([
    ["no result yet", [[["bill", { customer: "c7" }]]]],
    ["several candidates", [[find("c7", "c8"), ["bill"]]]],
    ["a value that no result gave", [[find("c7")], [["bill", { customer: "c9" }]]]],
  ])("answers missing-dependency for %s", async (_, replies) => {
    expect((await playTurn({ tools, replies })).outcomes.at(-1)).toBe("missing-dependency");
  });

  test("shows a cycle as its path", async () => {
    const on = (tool) => ({ dependsOn: [{ parameter: "id", tool, field: "id" }] });
    const { ends, outcomes } = await playTurn({
      tools: { a: on("b"), b: on("a") },
      replies: [[["a"], ["b"]]],
    });
    expect(outcomes).toEqual(["cycle", "cycle"]);
    expect(ends[0].result.message).toContain("a → b → a");
  });
});
