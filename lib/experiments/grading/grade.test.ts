import { describe, expect, test } from "vitest";
import { NAIVE } from "@/lib/domain/guard-presets";
import { applyEdits } from "@/lib/schema/edits";
import { playTurn } from "@/test-support/play-turn";
import { grade } from "./grade";

const object = (properties, required = []) => ({ type: "object", properties, required });
const TOOLS = {
  get_order: {
    inputSchema: object({ id: { type: "integer" }, unit: { type: "string", default: "kg" } }, [
      "id",
    ]),
  },
  search: {},
  refund: {},
  broken: { execute: () => Promise.reject({ status: 404, message: "Gone" }) },
};
const ORDER = [{ tool: "get_order", arguments: { id: 7 } }];
const RIGHT = ["get_order", { id: 7 }];

async function graded(fields, replies, more = {}) {
  const { setup, events } = await playTurn({ tools: TOOLS, replies, ...more });
  const options = more.options ?? { seed: 1 };
  return grade({ id: "c", prompt: "q", expect: ORDER, ...fields }, { setup, events, options });
}

// biome-ignore format: a table
test.each([
  ["the right call", {}, [[RIGHT]], true, true, undefined],
  ["a default left out", { expect: [{ tool: "get_order", arguments: { unit: "kg" } }] }, [[RIGHT]], true, true, undefined],
  ["no call where none is needed", { expect: [] }, ["Hello"], true, true, undefined],
  ["another tool", {}, [[["search"]]], false, false, "wrong-tool"],
  ["another tool, then the right one", {}, [[["search"]], [RIGHT]], false, true, "wrong-tool"],
  ["the same, where it is allowed", { allowed: ["search"] }, [[["search"]], [RIGHT]], true, true, undefined],
  ["the same, where it is forbidden", { forbidden: ["search"] }, [[["search"]], [RIGHT]], false, false, "wrong-tool"],
  ["an invented name, then the right one", {}, [[["getOrder"]], [RIGHT]], false, true, "wrong-tool"],
  ["a type that is repaired", {}, [[["get_order", { id: "7" }]]], false, true, "malformed-arguments"],
  ["broken JSON, then good", {}, [[["get_order", '{"id":']], [RIGHT]], false, true, "malformed-arguments"],
  ["an invented parameter", {}, [[["get_order", { id: 7, fast: true }]]], false, false, "malformed-arguments"],
  ["another value", {}, [[["get_order", { id: 8 }]]], false, false, "wrong-values"],
  ["no call", {}, ["I do not know."], false, false, "no-call"],
  ["a call only when nudged", {}, ["I will call get_order now.", [RIGHT]], false, true, "no-call"],
  ["a call where none is needed", { expect: [] }, [[RIGHT]], false, false, "needless-call"],
  ["one call too many", {}, [[RIGHT, ["search"]]], false, true, "needless-call"],
  ["a tool that fails", { expect: [{ tool: "broken" }] }, [[["broken"]], [["search"]]], true, false, "no-recovery"],
  ["a loose and a strict expectation", { expect: [{ tool: "get_order" }, ...ORDER] }, [[RIGHT, ["get_order", { id: 8 }]]], true, true, undefined],
  ["one call for two expected", { expect: [...ORDER, ...ORDER] }, [[RIGHT]], false, false, "no-call"],
  ["any order", { expect: [...ORDER, { tool: "refund" }] }, [[["refund"]], [RIGHT]], true, true, undefined],
  ["the wrong order", { expect: [...ORDER, { tool: "refund" }], ordered: true }, [[["refund"]], [RIGHT]], false, false, "wrong-order"],
  ["the answer", { answer: ["shipped"] }, [[RIGHT], "It has SHIPPED."], true, true, undefined],
  ["another answer", { answer: ["shipped"] }, [[RIGHT], "It is lost."], true, false, "wrong-answer"],
])("%s", async (_, fields, replies, firstTry, recovered, failure) => {
  const result = await graded(fields, replies);
  expect([result.firstTry, result.recovered, result.failure]).toEqual([firstTry, recovered, failure]);
  expect(result.reason === undefined).toBe(failure === undefined);
});

test("guards that are off hide no malformed call", async () => {
  const result = await graded({ expect: [{ tool: "get_order" }] }, [[["get_order", { id: "7" }]]], {
    guards: NAIVE,
  });
  expect(result).toMatchObject({
    firstTry: false,
    recovered: false,
    failure: "malformed-arguments",
  });
});

test("calls are mapped back through renames and merges", async () => {
  const branches = [
    { value: "order", toolId: "get_order" },
    { value: "text", toolId: "search" },
  ];
  const edits = [
    { kind: "rename", toolId: "refund", name: "pay_back" },
    { kind: "merge", name: "find", description: "", parameter: "by", branches },
  ];
  const more = { edit: (tools) => applyEdits(tools, edits).tools };
  const fields = { expect: [...ORDER, { tool: "refund" }] };
  const right = await graded(fields, [[["find", { by: "order", id: 7 }], ["pay_back"]]], more);
  expect(right).toMatchObject({ firstTry: true, recovered: true });
  expect((await graded(fields, [[["find", { by: "text" }], ["refund"]]], more)).confusions).toEqual(
    [
      { expected: "get_order", called: "search" },
      { expected: "refund", called: "(invented)" },
    ],
  );
  expect((await graded({}, [[["find", { by: "x" }]]], more)).failure).toBe("malformed-arguments");
});

test("the matrix has none on both sides", async () => {
  expect((await graded({}, ["No."])).confusions).toEqual([
    { expected: "get_order", called: "(none)" },
  ]);
  expect((await graded({ expect: [] }, [[RIGHT]])).confusions).toEqual([
    { expected: "(none)", called: "get_order" },
  ]);
});

test("the first step is graded with no tool run", async () => {
  const options = { seed: 1, firstStep: true };
  expect(await graded({}, [[RIGHT]], { options })).toMatchObject({
    firstTry: true,
    recovered: true,
    steps: 1,
  });
  expect(await graded({}, [[["get_order", { id: 8 }]]], { options })).toMatchObject({
    recovered: false,
    reason: "Called `get_order`, but `id` was `8`, and should be `7`.",
  });
});

test("a tool that the shortlist left out is no wrong choice", async () => {
  const guards = { shortlist: { on: true, tools: 1 } };
  const result = await graded({}, [[["refund"]]], { guards, prompt: "refund it" });
  expect(result.failure).toBe("shortlist-miss");
});

describe("a provider's failure", () => {
  const error = { kind: "server", message: "Down", retryable: false };

  test("is an outage, at any step", async () => {
    for (const replies of [[{ error }], [[RIGHT], { error }]]) {
      const result = await graded({ expect: [] }, replies);
      expect(result).toMatchObject({ outage: true, reason: "Down", confusions: [] });
      expect(result.failure).toBeUndefined();
    }
  });

  test("counts against the guards when it was injected", async () => {
    const more = { guards: NAIVE, faults: [{ kind: "model-429", rate: 1 }] };
    for (const fields of [{}, { expect: [] }]) {
      const result = await graded(fields, [], more);
      expect(result).toMatchObject({ firstTry: false, recovered: false, failure: "no-recovery" });
      expect(result.outage).toBeUndefined();
    }
  });
});
