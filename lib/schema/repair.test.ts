import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { stringifyJson } from "@/lib/utils/json";
import { seededRandom } from "@/lib/utils/random";
import { arbitrarySchema } from "@/test-support/arbitrary-schema";
import { noDatasets } from "@/test-support/datasets";
import { bfclCalls } from "@/test-support/schema-data";
import { mockValue } from "./mock-value";
import { repairArguments } from "./repair";
import { validate } from "./validate";

const repaired = (schema, a) =>
  repairArguments({ properties: { a: schema }, required: ["a"] }, { a });
const number = { type: "number" };
const strings = { type: "array", items: { type: "string" } };

it("decodes only where the schema wants a structure, and shows it", () => {
  const schema = { properties: { ports: strings, memo: { type: "string" }, day: number } };
  expect(repairArguments(schema, { ports: '["Brest"]', memo: "[1]", day: null })).toEqual({
    value: { ports: ["Brest"], memo: "[1]" },
    repairs: [
      {
        path: "ports",
        before: '["Brest"]',
        after: ["Brest"],
        reason: "The array was sent as text.",
      },
      { path: "day", before: null, reason: "Null was sent for an optional field." },
    ],
  });
});

it.each([
  [{ type: "integer" }, "10", 10],
  [number, "-1.50e2", -150],
  [{ type: "boolean" }, "True", true],
  [{ enum: ["1", "2"] }, 2, "2"],
  [{ enum: ["asc", "desc"] }, "DESC", "desc"],
  [{ enum: ["True", "False"] }, true, "True"],
  [strings, `['it\\'s', "a: 007", 'say "hi"']`, ["it's", "a: 007", 'say "hi"']],
  [{ type: "object", properties: { n: { items: number } } }, '{"n": ["1"]}', { n: [1] }],
  [{ anyOf: [number, { type: "null" }] }, "null", null],
  [{ anyOf: [number, { type: "null" }] }, "2", 2],
])("for %j, mends %j", (schema, before, after) => {
  expect(repaired(schema, before).value).toEqual({ a: after });
});

it.each([
  ...["007", "1,5", "1,000", "0x10", "", "5 kg"].map((text) => [number, text]),
  [{ type: "integer" }, "1.5"],
  [{ enum: ["1.1", "1.10"] }, 1.1],
  [{ type: "string" }, 3],
  [{ type: "string" }, null],
  [{ type: "boolean" }, "1"],
  [{ enum: ["mb", "MB"] }, "Mb"],
  [{ type: "object" }, '{"a":1,"a":2}'],
  [strings, '["cut'],
  [strings, "Brest"],
  [{ anyOf: [{ type: "string" }, strings] }, '["Brest"]'],
])("for %j, leaves %j alone", (schema, value) => {
  expect(repaired(schema, value)).toEqual({ value: { a: value }, repairs: [] });
});

it.each([
  [{ type: "integer" }, "9007199254740993"],
  [number, "0.12345678901234567890"],
  [number, "1e999"],
  [{ type: "array" }, "[12345678901234567890]"],
])("for %j, reads the text %s to the last digit", (schema, text) => {
  expect(stringifyJson(repaired(schema, text).value)).toBe(`{"a":${text}}`);
});

it("keeps an invented parameter, even a null one", () => {
  const schema = { properties: { a: number }, additionalProperties: false };
  expect(repairArguments(schema, { a: "1", x: null }).value).toEqual({ a: 1, x: null });
});

it("changes no valid value, and gives back one that was encoded as text", () => {
  fc.assert(
    fc.property(arbitrarySchema, fc.nat(), (schema, seed) => {
      const value = mockValue(schema, seededRandom(seed));
      expect(repairArguments(schema, value)).toEqual({ value, repairs: [] });
      expect(repairArguments(schema, JSON.stringify(value)).value).toEqual(value);
    }),
    { seed: 1, numRuns: 200 },
  );
});

it("reports every change that it makes to any value", () => {
  const value = fc.dictionary(fc.constantFrom("a", "b"), fc.oneof(fc.jsonValue(), fc.json()));
  fc.assert(
    fc.property(arbitrarySchema, value, (schema, before) => {
      const { value: after, repairs } = repairArguments(schema, before);
      expect(JSON.stringify(after) === JSON.stringify(before)).toBe(repairs.length === 0);
    }),
    { seed: 1, numRuns: 300 },
  );
});

describe.skipIf(noDatasets)("on public data", () => {
  it("rescues over half of the invalid calls and changes no valid one", () => {
    const calls = bfclCalls().map((call) => ({
      ...call,
      ...repairArguments(call.schema, call.arguments),
    }));
    const invalid = calls.filter(({ valid }) => !valid);
    const rescued = invalid.filter(({ schema, value }) => validate(schema, value).length === 0);
    expect(rescued.length / invalid.length).toBeGreaterThan(0.75);
    expect(calls.filter(({ valid, repairs }) => valid && repairs.length > 0)).toEqual([]);
  });
});
