import { readdirSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { datasetPath, noDatasets, readDataset } from "@/test-support/datasets";
import { bfclCalls, mcpCalls } from "@/test-support/schema-data";
import { inventedParameters } from "./invented-parameters";
import { validate } from "./validate";

const messages = (schema, value) => validate(schema, value).map(({ message }) => message);
const field = (schema, value) => messages({ properties: { a: schema } }, { a: value });

describe("issues", () => {
  it("name the field, what was expected and what came, through arrays and references", () => {
    const schema = {
      type: "object",
      properties: { items: { type: "array", items: { $ref: "#/$defs/line" } } },
      $defs: {
        line: {
          properties: { quantity: { type: "integer" }, sku: { type: "string" } },
          required: ["sku"],
        },
      },
    };
    expect(validate(schema, { items: [{ quantity: "two" }] })).toEqual([
      { path: "items[0].sku", message: "`items[0].sku` is required (a string), but is missing." },
      {
        path: "items[0].quantity",
        message: '`items[0].quantity` must be an integer, but got the string "two".',
      },
    ]);
  });

  it.each([
    [{ type: "string", enum: ["asc", "desc"] }, 3, '`a` must be "asc" or "desc", but got 3.'],
    [{ maximum: 7 }, 8, "`a` must be at most 7, but got 8."],
    [{ minItems: 2 }, [1], "`a` must have at least 2 items, but got an array of 1 item."],
    [{ pattern: "^x$" }, "y", '`a` must match the pattern ^x$, but got the string "y".'],
    [
      { anyOf: [{ type: "string" }, { type: "null" }] },
      1,
      "`a` must be a string or null, but got 1.",
    ],
    [
      { anyOf: [{ minimum: 2, type: "number" }, { type: "null" }] },
      1,
      "`a` must be at least 2, but got 1.",
    ],
    [{ oneOf: [{}, {}] }, 1, "`a` must match exactly one schema in `oneOf`, but got 1."],
    [false, 1, "`a` is not allowed."],
    [
      { properties: { b: {} }, additionalProperties: false },
      { c: 1 },
      "`a.c` is not a parameter. The parameters are b.",
    ],
    [{ propertyNames: { maxLength: 1 } }, { long: 1 }, "`a.long` is not an allowed field name."],
    [
      { anyOf: [{ required: ["x"] }, { required: ["y"] }] },
      {},
      "`a` matches none of the allowed schemas. Either: `a.x` is required, but is missing. Or: `a.y` is required, but is missing.",
    ],
  ])("for %j and %j", (schema, value, message) => {
    expect(field(schema, value)).toEqual([message]);
  });

  it("follow a union's tag", () => {
    const union = z.toJSONSchema(
      z.discriminatedUnion("op", [
        z.object({ op: z.literal("in") }),
        z.object({ op: z.literal("out"), berth: z.number() }),
      ]),
    );
    expect(field(union, { op: "out" })).toEqual([
      "`a.berth` is required (a number), but is missing.",
    ]);
    expect(field(union, { op: "up" })).toEqual([
      '`a.op` must be "in" or "out", but got the string "up".',
    ]);
  });

  it("treat the names of built-in properties as any others", () => {
    const schema = JSON.parse(
      '{"properties":{"__proto__":{"type":"number"}},"required":["constructor"]}',
    );
    const paths = validate(schema, JSON.parse('{"__proto__":"x"}')).map(({ path }) => path);
    expect(paths).toEqual(["constructor", "__proto__"]);
  });

  it("are found in a very long list", () => {
    const value = Array.from({ length: 200_000 }, () => "x");
    expect(validate({ items: { type: "number" } }, value)[0].path).toBe("[0]");
    expect(validate({ items: { type: "string" } }, value)).toEqual([]);
  });
});

describe("a schema that could take too long", () => {
  const almost = `${"a".repeat(200)}!`;

  it("is judged right for a pattern that backtracks", () => {
    expect(field({ pattern: "^(a+)+$" }, almost)[0]).toContain("must match the pattern");
    expect(field({ pattern: "^(?=(a+)+!)a*!$" }, almost)).toEqual([]);
    const byKey = { patternProperties: { "^(a+)+$": { type: "number" } } };
    expect(validate(byKey, { [almost]: "x", aa: "x" }).map(({ path }) => path)).toEqual(["aa"]);
  });

  it("is safe under a non-standard keyword", () => {
    const schema = {
      $ref: "#/components/schemas/x",
      components: { schemas: { x: { pattern: "^(a+)+$" } } },
    };
    expect(messages(schema, almost)[0]).toContain("must match the pattern");
  });

  it("gives a message for a loop, and for exponential work", () => {
    expect(messages({ $ref: "#" }, {})[0]).toContain("loops");
    const $defs = Object.fromEntries(
      Array.from({ length: 60 }, (_, level) => {
        const below = { $ref: `#/$defs/d${level - 1}` };
        return [`d${level}`, level === 0 ? { type: "number" } : { anyOf: [below, below] }];
      }),
    );
    expect(messages({ $defs, $ref: "#/$defs/d59" }, "x")[0]).toContain("takes too long");
    expect(messages({ $defs, $ref: "#/$defs/d59" }, 1)[0]).toContain("takes too long");
  });

  it("counts only the branch that a tag or a condition selects", () => {
    const kinds = ["list", "quote", "table", "row", "cell"];
    const tag = (kind) => ({ kind: { const: kind } });
    const child = { child: { $ref: "#" } };
    const value = kinds
      .concat(kinds, kinds)
      .reduce((inner, kind) => ({ kind, child: inner }), { kind: "cell" });
    const allOf = kinds.map((kind) => ({
      if: { not: { properties: tag(kind) } },
      else: { properties: child },
    }));
    expect(validate({ allOf }, value)).toEqual([]);
    const anyOf = kinds.map((kind) => ({ properties: { ...tag(kind), ...child } }));
    expect(inventedParameters({ anyOf }, value)).toEqual([]);
  });

  it("follows a reference relative to an $id, and one with escaped characters", () => {
    const page = { required: ["size"], properties: { name: { pattern: "^(a+)+$" } } };
    const inner = { $id: "inner.json", $defs: { "Page[a/b]": page }, $ref: "#/$defs/Page[a~1b]" };
    const issues = validate({ $ref: "inner.json", $defs: { inner } }, { name: almost });
    expect(issues.map(({ path }) => path)).toEqual(["size", "name"]);
  });

  it.each([
    [{ $ref: "#/$defs/gone" }, 'Unresolved $ref "#/$defs/gone"'],
    [{ properties: { a: { pattern: "(" } } }, "Invalid regular expression"],
    [{ required: 3 }, "cannot be checked"],
  ])("gives a message for the broken %j", (schema, cause) => {
    expect(messages(schema, { a: "x" })[0]).toContain(cause);
  });
});

it("finds a repeat at the end of a very long list, and checks only the lists that must be unique", () => {
  const schema = { properties: { rows: { uniqueItems: true } } };
  const rows = Array.from({ length: 30_000 }, (_, id) => ({ id, port: "Cork" }));
  expect(messages(schema, { rows, depths: [4, 4] })).toEqual([]);
  expect(messages(schema, { rows: [...rows, { port: "Cork", id: 29_999 }] })).toEqual([
    expect.stringMatching(/`rows` must have no repeated items/),
  ]);
});

describe("a format", () => {
  it.each([
    ["date", ["2024-02-29"], ["tomorrow", "2025-02-29", "31/01/2025"]],
    [
      "date-time",
      ["2025-01-31T14:30:00.5+01:00", "2025-01-31 14:30", "2025-01-31"],
      ["next Friday", "2025-01-31T25:00:00Z", "14:30"],
    ],
    ["time", ["14:30", "14:30:00Z"], ["2pm"]],
    ["email", ["zoë@example.com"], ["Ada Moreno"]],
    ["uri", ["https://example.com/é?q=a b"], ["example.com"]],
    ["uuid", ["123e4567-e89b-12d3-a456-426614174000"], ["1042"]],
    ["constructor", ["anything"], []],
  ])("%s takes what servers take, and refuses the rest", (format, good, bad) => {
    expect([...good, ...bad, 7].filter((value) => field({ format }, value).length > 0)).toEqual(
      bad,
    );
  });

  it("is shown by an example, and is replaced by a pattern", () => {
    expect(field({ format: "date" }, "tomorrow")).toEqual([
      '`a` must be a date such as 2025-01-31, but got the string "tomorrow".',
    ]);
    expect(field({ format: "date", pattern: "^[0-9]{8}$" }, "20250131")).toEqual([]);
  });
});

describe.skipIf(noDatasets)("on public data", () => {
  // The suite holds that a format only annotates.
  const FORMATS = ["date", "date-time", "time", "email", "uuid", "ipv4", "ipv6", "uri"].map(
    (name) => `${name} format`,
  );
  const META_SCHEMA = [
    "validate definition against metaschema",
    "remote ref, containing refs itself",
  ];

  it.each([
    ["draft2020-12", "https://json-schema.org/draft/2020-12/schema", [...META_SCHEMA, ...FORMATS]],
    [
      "draft7",
      "http://json-schema.org/draft-07/schema#",
      [...META_SCHEMA, "$ref prevents a sibling $id from changing the base uri"],
    ],
  ])("agrees with the %s test suite, but for the known gaps", (draft, $schema, gaps) => {
    const folder = `json-schema-suite/${draft}`;
    const groups = readdirSync(datasetPath(folder)).flatMap((file) =>
      JSON.parse(readDataset(`${folder}/${file}`)),
    );
    const failing = groups.filter(({ schema, tests }) => {
      const root = typeof schema === "boolean" ? { allOf: [schema] } : { $schema, ...schema };
      return tests.some(({ data, valid }) => {
        const [first] = messages(root, data);
        return (first === undefined) !== valid || first?.includes("cannot be checked");
      });
    });
    expect(failing.map(({ description }) => description).sort()).toEqual(gaps.toSorted());
  });

  it("agrees with the reference verdict on every call that models wrote", () => {
    const calls = [...bfclCalls(), ...mcpCalls()];
    expect(calls).toHaveLength(1419);
    expect(
      calls.filter((call) => (validate(call.schema, call.arguments).length === 0) !== call.valid),
    ).toEqual([]);
  });
});
