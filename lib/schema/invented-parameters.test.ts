import { describe, expect, it } from "vitest";
import { noDatasets } from "@/test-support/datasets";
import { bfclCalls, mcpCalls } from "@/test-support/schema-data";
import { inventedParameters } from "./invented-parameters";

const port = { type: "object", properties: { port: { type: "string" } } };
const tagged = (op, properties) => ({ properties: { op: { const: op }, ...properties } });

it("names the invented parameter and the real ones", () => {
  expect(inventedParameters(port, { port: "Brest", day: 1 })).toEqual([
    { path: "day", message: "`day` is not a parameter. The parameters are port." },
  ]);
});

it.each([
  ["a tool with no parameters", { type: "object" }, { x: 1 }, ["x"]],
  ["a free-form object", { properties: { a: { type: "object" } } }, { a: { x: { y: 1 } } }, []],
  ["extras allowed", { ...port, additionalProperties: true }, { x: 1 }, []],
  ["a record's values", { additionalProperties: port }, { any: { x: 1 } }, ["any.x"]],
  ["patterns", { patternProperties: { "^x-": {} } }, { "x-a": 1, y: 1 }, ["y"]],
  ["required but undefined", { ...port, required: ["id"] }, { id: 1 }, []],
  ["arrays", { properties: { a: { items: port } } }, { a: [{}, { x: 1 }] }, ["a[1].x"]],
  [
    "recursion",
    { properties: { next: { $ref: "#" } } },
    { next: { next: { x: 1 } } },
    ["next.next.x"],
  ],
  ["allOf", { allOf: [port, { properties: { day: {} } }] }, { port: "", day: 1, x: 1 }, ["x"]],
  [
    "another branch's field",
    { oneOf: [tagged("in"), tagged("out", { berth: {} })] },
    { op: "in", berth: 1 },
    ["berth"],
  ],
  [
    "a nullable object",
    { properties: { a: { anyOf: [port, { type: "null" }] } } },
    { a: { port: 1, x: 1 } },
    ["a.x"],
  ],
  ["conditions", { ...port, if: port, else: { properties: { day: {} } } }, { day: 1 }, []],
  [
    "built-in names",
    port,
    JSON.parse('{"constructor":1,"__proto__":1}'),
    ["constructor", "__proto__"],
  ],
])("%s", (_name, schema, value, paths) => {
  expect(inventedParameters(schema, value).map(({ path }) => path)).toEqual(paths);
});

describe.skipIf(noDatasets)("on public data", () => {
  it("finds exactly the unknown top-level keys", () => {
    for (const call of [...bfclCalls(), ...mcpCalls()]) {
      const paths = inventedParameters(call.schema, call.arguments).map(({ path }) => path);
      const topLevel = paths.filter((path) => Object.hasOwn(call.arguments, path));
      expect(topLevel.sort()).toEqual(call.unknownKeys.toSorted());
    }
  });
});
