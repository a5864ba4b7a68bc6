import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { seededRandom } from "@/lib/utils/random";
import { arbitrarySchema } from "@/test-support/arbitrary-schema";
import { noDatasets } from "@/test-support/datasets";
import { catalogues, toolWith } from "@/test-support/schema-data";
import { mockValue } from "../mock-value";
import { validate } from "../validate";
import { convertTools, restoreArguments } from "./convert";
import { TARGETS } from "./target";

const fromZod = (schema, options = {}) =>
  toolWith(z.toJSONSchema(schema, { io: "input", ...options }));
const fields = (properties) => toolWith({ type: "object", properties });
const many = (count, schema = { type: "object" }) =>
  Array.from({ length: count }, (_, index) => toolWith(schema, `tool_${index}`));

function convert(tool, target) {
  const { tools, problems } = convertTools([tool], target);
  const lost = tools[0]?.changes.filter(({ kind }) => kind === "lost");
  return { ...tools[0], problems, lost: lost?.map(({ path, keyword }) => `${path} ${keyword}`) };
}

const problem = (severity, words) => ({
  tool: "tide",
  severity,
  message: expect.stringContaining(words),
});

it("writes each API's own shape", () => {
  const schema = { type: "object", properties: { port: { type: "string" } } };
  const tool = { ...toolWith(schema, "tide", "Tides"), settings: { effect: "read" } };
  const head = { name: "tide", description: "Tides" };
  const definition = (target) => convert(tool, target).definition;
  expect(definition("openai")).toEqual({
    type: "function",
    function: { ...head, parameters: schema, strict: false },
  });
  expect(definition("openai-responses")).toEqual({
    type: "function",
    ...head,
    parameters: schema,
    strict: false,
  });
  expect(definition("anthropic")).toEqual({ ...head, input_schema: schema });
  expect(definition("gemini-parameters")).toEqual({ ...head, parameters: schema });
  expect(definition("gemini")).toEqual({ ...head, parametersJsonSchema: schema });
  expect(definition("ollama")).toEqual({
    type: "function",
    function: { ...head, parameters: schema },
  });
  expect(definition("mcp")).toEqual({
    ...head,
    inputSchema: schema,
    annotations: { readOnlyHint: true },
  });
});

describe("optional fields", () => {
  const tool = fromZod(
    z.object({ port: z.string(), day: z.enum(["mon"]).optional(), note: z.string().nullish() }),
  );

  it("are required and nullable under OpenAI strict, and null is mapped back", () => {
    expect(convert(tool, "openai-strict").schema).toMatchObject({
      properties: { day: { type: ["string", "null"], enum: ["mon", null] } },
      required: ["port", "day", "note"],
      additionalProperties: false,
    });
    const restored = restoreArguments(tool, "openai-strict", { port: null, day: null, note: null });
    expect(restored).toEqual({ port: null, note: null });
  });

  it("stay optional elsewhere, with defaults too", () => {
    expect(convert(tool, "anthropic-strict").schema.required).toEqual(["port"]);
    expect(restoreArguments(tool, "openai", { day: null })).toEqual({ day: null });
    expect(
      convert(fromZod(z.object({ days: z.number().default(3) })), "openai").schema.required,
    ).toBeUndefined();
  });
});

it("keeps a record's values, and reports it under strict", () => {
  const tool = fromZod(z.object({ depths: z.record(z.string(), z.number()) }));
  const loose = convert(tool, "openai");
  expect(loose.schema.properties.depths).toEqual({
    type: "object",
    properties: {},
    additionalProperties: { type: "number" },
  });
  expect(loose.lost).toEqual([]);
  expect(convert(tool, "openai-strict")).toMatchObject({
    strict: false,
    schema: loose.schema,
    problems: [problem("warning", "key and value pairs")],
  });
});

it("refuses a union at the root, for that tool alone", () => {
  const union = fromZod(
    z.discriminatedUnion("op", [
      z.object({ op: z.literal("in") }),
      z.object({ op: z.literal("out"), berth: z.number() }),
    ]),
  );
  for (const target of ["openai", "openai-strict", "anthropic", "gemini-parameters", "ollama"]) {
    expect(convertTools([union, ...many(1)], target)).toMatchObject({
      tools: [{ name: "tool_0" }],
      problems: [problem("error", "Wrap it in one property, or split the tool")],
    });
  }
  expect(convert(union, "mcp").schema).toMatchObject({ type: "object", oneOf: [{}, {}] });
});

it.each(["openai-strict", "gemini-parameters", "llamacpp"])(
  "sends %s no union beside properties",
  (target) => {
    const text = { type: "string" };
    const tool = fields({
      who: {
        type: "object",
        properties: { id: text, mail: text },
        oneOf: [{ required: ["id"] }, { required: ["mail"] }],
      },
    });
    const { schema, problems } = convert(tool, target);
    expect(problems).toEqual([]);
    expect(Object.keys(schema.properties.who)).toEqual(["anyOf"]);
    expect(schema.properties.who.anyOf[1].properties.mail).toEqual(text);
  },
);

it("drops a root union that only says which fields are required", () => {
  const tool = toolWith({
    properties: { a: {}, b: {} },
    anyOf: [{ required: ["a"] }, { required: ["b"] }],
  });
  expect(convert(tool, "anthropic")).toMatchObject({ problems: [], lost: [" anyOf"] });
});

describe("references", () => {
  const Leg = z.object({
    port: z.string(),
    get next() {
      return Leg.optional();
    },
  });

  it("stay recursive where they may, and are named where they may not", () => {
    expect(convert(fromZod(Leg), "openai").schema.properties.next).toEqual({ $ref: "#" });
    expect(convert(fromZod(Leg), "openai-strict").strict).toBe(true);
    expect(convert(fromZod(Leg), "gemini-parameters").problems).toEqual([
      problem("error", "`next` is recursive"),
    ]);
    expect(convert(fromZod(z.object({ leg: Leg })), "ollama").problems).toEqual([
      problem("warning", "`leg.next`"),
    ]);
  });

  it("to an optional sibling do not become nullable with it", () => {
    const properties = { from: { type: "string" }, to: { $ref: "#/properties/from" } };
    const { schema } = convert(toolWith({ properties, required: ["to"] }), "openai-strict");
    expect(validate(schema, { from: null, to: null }).map(({ path }) => path)).toEqual(["to"]);
  });

  it("that multiply without end are refused", () => {
    const $defs = { d0: { type: "string" } };
    for (let level = 1; level < 40; level += 1) {
      const below = () => ({ $ref: `#/$defs/d${level - 1}` });
      $defs[`d${level}`] = { properties: { a: below(), b: below() } };
    }
    const tool = toolWith({ $defs, $ref: "#/$defs/d39" });
    expect(convert(tool, "gemini-parameters").problems).toEqual([
      problem("error", "once references are inlined"),
    ]);
    expect(convert(tool, "openai").problems).toEqual([]);
  });
});

it.each([
  { anyOf: [{ type: "string" }, { type: "null" }], default: null },
  { type: ["string", "null"] },
])("spells %j as nullable for Gemini", (day) => {
  const { default: _default, ...sent } = convert(fields({ day }), "gemini-parameters").schema
    .properties.day;
  expect(sent).toEqual({ type: "string", nullable: true });
});

it("guesses no item type for an array, and gives an object empty properties", () => {
  const tool = fields({ ids: { type: "array" } });
  expect(convert(tool, "openai").schema.properties.ids).toEqual({ type: "array", items: {} });
  expect(convert(tool, "openai").problems).toEqual([problem("warning", "`ids`")]);
  expect(convert(tool, "gemini-parameters").problems).toEqual([
    problem("error", "`ids` is an array without"),
  ]);
  expect(convert(toolWith({ type: "object" }), "openai").schema).toEqual({
    type: "object",
    properties: {},
  });
  expect(
    convert(toolWith({ type: "object" }), "gemini-parameters").definition.parameters,
  ).toBeUndefined();
});

it.each(["draft-7", "draft-2020-12"])("warns of a %s tuple where there are none", (target) => {
  const tool = fromZod(z.object({ pos: z.tuple([z.number(), z.number()]) }), { target });
  const gemini = convert(tool, "gemini-parameters");
  expect(gemini.schema.properties.pos).toMatchObject({ type: "array", items: { type: "number" } });
  expect(gemini.problems).toEqual([problem("warning", "named fields")]);
  expect(convert(tool, "anthropic").schema.properties.pos.prefixItems).toHaveLength(2);
});

it("sends Gemini only the keywords that it knows", () => {
  const tool = fromZod(
    z.object({ n: z.int().positive(), x: z.number().positive(), k: z.literal(1) }),
  );
  const { schema, lost } = convert(tool, "gemini-parameters");
  expect(schema.properties).toEqual({
    n: { type: "integer", minimum: 1 },
    x: { type: "number" },
    k: { type: "number" },
  });
  expect(lost).toEqual(["x exclusiveMinimum", "k enum"]);
});

it("gives refused names distinct aliases that do not depend on their order", () => {
  const long = `harbour__${"x".repeat(60)}`;
  const tools = ["port.tide", "port_tide", "port/tide", long, `${long}y`].map((name) =>
    toolWith({}, name),
  );
  const names = (list) => convertTools(list, "openai").tools.map(({ name }) => name);
  expect(new Set(names(tools)).size).toBe(5);
  for (const name of names(tools)) expect(name).toMatch(/^[\w-]{1,64}$/);
  expect(names(tools)[1]).toBe("port_tide");
  expect(names(tools.toReversed())).toEqual(names(tools).toReversed());
});

it("maps refused parameter names back, but not a record's keys", () => {
  const tool = fields({ "filter[a]": { type: "string" }, tags: { type: "object" } });
  expect(Object.keys(convert(tool, "anthropic").schema.properties)).toEqual(["filter_a_", "tags"]);
  expect(restoreArguments(tool, "anthropic", { filter_a_: "x", tags: { filter_a_: 1 } })).toEqual({
    "filter[a]": "x",
    tags: { filter_a_: 1 },
  });
});

it.each([
  ["openai", 128],
  ["gemini-parameters", 512],
])("reports too many tools for %s, and trims none", (target, most) => {
  expect(convertTools(many(most), target).problems).toEqual([]);
  const { tools, problems } = convertTools(many(most + 1), target);
  expect(tools).toHaveLength(most + 1);
  expect(problems).toEqual([
    { severity: "error", message: expect.stringContaining(`at most ${most}`) },
  ]);
});

it("counts Anthropic's strict budget over the request", () => {
  const object = (count, field) =>
    fromZod(z.object(Object.fromEntries(many(count).map(({ name }) => [name, field])))).inputSchema;
  const message = (tools) => convertTools(tools, "anthropic-strict").problems[0]?.message;
  expect(message(many(20))).toBeUndefined();
  expect(message(many(21))).toContain("21 of 20 strict tools");
  expect(message(many(5, object(5, z.string().optional())))).toContain(
    "25 of 24 optional parameters and 0 of 16",
  );
  expect(message(many(1, object(17, z.string().nullable())))).toContain("17 of 16");
});

it("leaves strict mode for a schema past OpenAI's sizes", () => {
  const tool = fields({ code: { enum: many(1_001).map(({ name }) => name) } });
  expect(convert(tool, "openai-strict")).toMatchObject({
    strict: false,
    problems: [problem("warning", "enum values")],
  });
});

it("notes a long description, and sends it whole", () => {
  const description = "x".repeat(1_025);
  expect(convert(toolWith({}, "tide", description), "openai")).toMatchObject({
    description,
    problems: [problem("note", "1,024")],
  });
});

it("removes what llama.cpp cannot compile", () => {
  const tool = fromZod(
    z.object({
      to: z.email({ pattern: /^(?!\.)[\w.]+@[\w.]+$/ }),
      tag: z.string().regex(/[a-z]+/),
      m: z.object({ body: z.string().max(5000) }),
    }),
  );
  const { schema, lost } = convert(tool, "llamacpp");
  expect(lost).toEqual(["to pattern", "to format", "tag pattern", "m.body maxLength"]);
  expect(schema.properties.to).toEqual({ type: "string" });
});

it("shows what Ollama drops, and sends it no boolean schema", () => {
  const { schema, lost } = convert(
    fromZod(z.object({ days: z.number().min(1).max(7).default(3) })),
    "ollama",
  );
  expect(schema.properties.days).toEqual({ type: "number" });
  expect(lost.sort()).toEqual(["days default", "days maximum", "days minimum"]);
  expect(convert(fields({ any: true }), "ollama").schema.properties.any).toEqual({});
});

it("restores whatever OpenAI strict allows to arguments that the original takes", () => {
  fc.assert(
    fc.property(arbitrarySchema, fc.nat(), (schema, seed) => {
      const tool = toolWith(schema);
      const { schema: sent, lost } = convert(tool, "openai-strict");
      fc.pre(lost.length === 0);
      const value = mockValue(sent, seededRandom(seed));
      const sparse = Object.fromEntries(
        Object.entries(value).map(([name, field]) => [
          name,
          schema.required.includes(name) ? field : null,
        ]),
      );
      for (const written of [value, sparse]) {
        expect(validate(sent, written)).toEqual([]);
        expect(validate(schema, restoreArguments(tool, "openai-strict", written))).toEqual([]);
      }
    }),
    { seed: 1, numRuns: 200 },
  );
});

describe("Gemini's parametersJsonSchema", () => {
  // @google/genai, on JSON Schema: cyclic references "may only be used within non-required properties".
  const tree = (required, children) =>
    toolWith({ type: "object", properties: { children }, required });
  const list = { type: "array", items: { $ref: "#" } };

  it.each([
    [[], { $ref: "#" }],
    [["children"], list],
  ])("takes a recursion that can end: %j %j", (required, children) => {
    const { definition, problems } = convert(tree(required, children), "gemini");
    expect(definition.parametersJsonSchema.properties.children).toEqual(children);
    expect(problems).toEqual([]);
  });

  it("cuts one that cannot, and says so", () => {
    const { schema, problems } = convert(tree(["children"], { ...list, minItems: 1 }), "gemini");
    expect(schema.properties.children.items).toEqual({});
    expect(problems).toEqual([problem("warning", "required at every level")]);
  });

  it("keeps what the `parameters` field loses", () => {
    const tool = fromZod(z.strictObject({ x: z.number().positive(), k: z.literal([1, 2]) }));
    const { $schema: _, ...written } = tool.inputSchema;
    expect(convert(tool, "gemini")).toMatchObject({ schema: written, changes: [] });
  });
});

describe("values that a provider refuses", () => {
  it.each([
    // langfuse/langfuse#14770: "is not a 'regex'"
    ["^[\\p{L}\\p{N} ]+$", "a Unicode property"],
    ["^\\p{L}\\-$", "a Unicode property"],
    // vercel/ai#16021: "regex lookaround is not supported"
    ["^(?!\\.)[a-z.]+$", "a lookaround"],
    ["^[^\\0]*$", "the escape \\0"],
  ])("keeps the pattern %s from OpenAI", (pattern, feature) => {
    const tool = fields({ name: { type: "string", pattern } });
    for (const target of ["openai", "openai-strict", "openai-responses"]) {
      const { schema, changes } = convert(tool, target);
      expect(schema.properties.name.pattern).toBeUndefined();
      expect(changes).toContainEqual(
        expect.objectContaining({ kind: "lost", message: expect.stringContaining(feature) }),
      );
    }
    expect(convert(tool, "anthropic").schema.properties.name.pattern).toBe(pattern);
  });

  it.each(["^\\(?=[a-z]$", "^[(?!]$", "^\\\\p{2}$", "^(?:a|b)\\d$"])("sends %s", (pattern) => {
    expect(convert(fields({ name: { type: "string", pattern } }), "openai").changes).toEqual([]);
  });

  it.each([
    ["openai-strict", '12" nails'],
    ["gemini-parameters", ""],
  ])("sends %s no enum that holds %j", (target, choice) => {
    const tool = fields({ kind: { type: "string", enum: ["rope", choice] } });
    expect(convert(tool, target).lost).toEqual(["kind enum"]);
  });
});

it("sends Anthropic's strict mode no enum beside a list of types", () => {
  // Its error: "Enum value 'a' does not match declared type '['string', 'null']'".
  const tool = fields({ kind: { type: ["string", "null"], enum: ["a", null] } });
  expect(convert(tool, "anthropic-strict").schema.properties.kind).toEqual({
    anyOf: [{ type: "string", enum: ["a"] }, { type: "null" }],
  });
});

it("gives Anthropic names of up to 128 characters", () => {
  // The pattern in Anthropic's own error, quoted in github/copilot-cli#1879: ^[a-zA-Z0-9_-]{1,128}$
  const nameOf = (length) => convert(toolWith({}, "n".repeat(length)), "anthropic").name;
  expect(nameOf(128)).toBe("n".repeat(128));
  expect(nameOf(129)).toMatch(/^[a-zA-Z0-9_-]{1,128}$/);
});

describe.skipIf(noDatasets)("on public data", () => {
  it.each(TARGETS)("converts all 290 catalogue tools for %s, or says why not", (target) => {
    const conversions = [...catalogues().values()].map((tools) => convertTools(tools, target));
    const refused = conversions
      .flatMap(({ problems }) => problems)
      .filter(({ tool, severity }) => tool && severity === "error");
    expect(refused.map(({ message }) => message)).toEqual(
      Array(target === "gemini-parameters" ? 4 : 0).fill(
        expect.stringContaining("children[]` is recursive"),
      ),
    );
    expect(conversions.flatMap(({ tools }) => tools)).toHaveLength(290 - refused.length);
  });
});
