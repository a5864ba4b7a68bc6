import { describe, expect, it } from "vitest";
import { stringify } from "yaml";
import { readDocument } from "./read-document";

const schema = { type: "object", properties: { port: { type: "string" } }, required: ["port"] };
const head = { name: "tide", description: "Tides" };
const mcp = { ...head, inputSchema: schema };
const flat = { ...head, parameters: schema };
const chat = { type: "function", function: flat };

const readText = (text, path = "tools.json") => readDocument({ path, text }, "s");
const read = (value) => readText(JSON.stringify(value, null, 2));
const names = ({ tools }) => tools.map(({ name }) => name);
const inputOf = (parameters) => read({ name: "tide", parameters }).tools[0].inputSchema;

describe("shapes", () => {
  it.each([
    ["a single tool", mcp],
    ["OpenAI Chat", [chat]],
    ["OpenAI Responses", [{ type: "function", ...flat, strict: true }]],
    ["a request body", { model: "m", messages: [], tools: [chat] }],
    ["legacy functions", { functions: [flat] }],
    ["Anthropic", [{ ...head, input_schema: schema }]],
    ["Gemini", { tools: [{ functionDeclarations: [flat] }] }],
    [
      "Gemini from Python",
      { function_declarations: [{ ...head, parameters: null, parameters_json_schema: schema }] },
    ],
    [
      "Bedrock",
      { toolConfig: { tools: [{ toolSpec: { ...head, inputSchema: { json: schema } } }] } },
    ],
    ["a JSON-RPC response", { jsonrpc: "2.0", id: 1, result: { tools: [mcp] } }],
    ["a benchmark's case", { id: "case", function: [flat] }],
    ["tools by name", { tools: { tide: { description: "Tides", inputSchema: schema } } }],
    ["capitals", { Tools: [{ Name: "tide", Description: "Tides", InputSchema: schema }] }],
  ])("reads %s, as JSON and as YAML", (_shape, value) => {
    for (const result of [read(value), readText(stringify(value), "tools.ts")]) {
      expect(result).toMatchObject({ tools: [{ ...mcp, id: "tide" }], problems: [] });
    }
  });

  it("reads a tool with no schema, and a schema with a title", () => {
    expect(read([head]).tools[0].inputSchema).toEqual({ type: "object", properties: {} });
    expect(names(read({ title: "Tide", ...schema }))).toEqual(["Tide"]);
  });

  it("reads other dialects of JSON Schema", () => {
    const properties = {
      a: { type: "STRING", enum: ["x"], nullable: true, description: null },
      b: {
        type: "tuple",
        items: { type: "float", minimum: 0, exclusiveMinimum: true },
        min_items: "1",
      },
      type: { type: "any", required: true },
    };
    expect(inputOf({ type: "dict", properties })).toEqual({
      type: "object",
      properties: {
        a: { type: ["string", "null"], enum: ["x", null] },
        b: { type: "array", items: { type: "number", exclusiveMinimum: 0 }, minItems: 1 },
        type: {},
      },
      required: ["type"],
    });
  });

  it("takes the effect from MCP's hints, and keeps the output schema", () => {
    const hints = [{ readOnlyHint: true }, { idempotentHint: true }, { readOnlyHint: false }, null];
    const { tools } = read(
      hints.map((annotations) => ({ ...mcp, annotations, outputSchema: schema })),
    );
    expect(tools.map(({ settings }) => settings?.effect)).toEqual([
      "read",
      "idempotent",
      "write",
      undefined,
    ]);
    expect(tools[0].outputSchema).toEqual(schema);
  });
});

describe("text", () => {
  it.each([
    ["comments and trailing commas", '// tools\n[{"name": "a",}, /* c */\n{"name": "b"},]', [2, 3]],
    ["a BOM and CRLF", '\uFEFF[\r\n{"name": "a"},\r\n{"name": "b"}]\r\n', [2, 3]],
    ["a Markdown fence", '```json\n[{"name": "a"},\n{"name": "b"}]\n```\n', [2, 3]],
    ["YAML with CR alone", "- name: a\r- name: b\r", [1, 2]],
    ["JSON Lines", '{"name": "a"}\n\n{"name": "b"}\n', [1, 3]],
    ["objects copied out of a list", '{"name": "a"},\n{"name": "b"},', [1, 2]],
    [
      "YAML with a BOM, anchors and documents",
      "\uFEFF- &a\r\n  name: a\r\n---\r\nname: b\r\n",
      [2, 4],
    ],
  ])("reads %s, with each tool's line", (_form, text, lines) => {
    const result = readText(text);
    expect(result.problems).toEqual([]);
    expect(names(result)).toEqual(["a", "b"]);
    expect(result.tools.map(({ place }) => place.line)).toEqual(lines);
  });

  it("keeps a parameter named __proto__", () => {
    const text = '{"name":"a","parameters":{"properties":{"__proto__":{"type":"string"}}}}';
    for (const path of ["a.json", "a.yaml"]) {
      expect(Object.keys(readText(text, path).tools[0].inputSchema.properties)).toEqual([
        "__proto__",
      ]);
    }
  });

  it.each([
    [
      '[{"name": "a"},\n{"name": "x" "description": ""},\n{"name": "b"}]',
      "Invalid JSON. Comma expected.",
    ],
    [
      '{"name": "a"}\n{"name": "x", "description": }\n{"name": "b"}',
      "Invalid JSON. Value expected.",
    ],
    ["- name: a\n- { name: x, name: y }\n- name: b", "Invalid YAML. Map keys must be unique."],
  ])("keeps the tools around a slip in %j", (text, message) => {
    const result = readText(text);
    expect(names(result)).toEqual(["a", "b"]);
    expect(result.problems).toMatchObject([{ message, place: { line: 2 } }]);
  });

  it.each([
    "[".repeat(100_000),
    `${"[".repeat(500)}${"]".repeat(500)}`,
    "a: &a [*a]",
    "just words",
    "{}",
  ])("refuses text that holds no tools (%#)", (text) => {
    expect(readText(text)).toMatchObject({ tools: [], problems: [{ severity: "error" }] });
  });
});

describe("one bad tool", () => {
  it.each([
    [{ inputSchema: {} }, "is empty"],
    [{ inputSchema: "text" }, "must be a JSON Schema object"],
    [{ parameters: { type: "string" } }, "must describe an object"],
    [{ parameters: { port: { type: "string" } } }, "under `properties`"],
    [{ paramters: schema }, "`paramters` is not read"],
    [
      { parameters: { properties: { a: { type: "strnig" } } } },
      "`properties.a.type` must be one of",
    ],
    [{ parameters: { properties: { a: { pattern: "(" } } } }, "regular expression"],
    [
      { parameters: { properties: { a: { $ref: "https://example.com/a" } } } },
      "not in this schema",
    ],
    [{ description: 3 }, "must be text"],
  ])("with %j hides no other", (fields, cause) => {
    const result = readText(
      `[{"name":"a"},\n${JSON.stringify({ name: "bad", ...fields })},\n{"name":"b"}]`,
    );
    expect(names(result)).toEqual(["a", "b"]);
    expect(result.problems).toMatchObject([
      {
        severity: "error",
        tool: "bad",
        message: expect.stringContaining(cause),
        place: { line: 2 },
      },
    ]);
  });

  it("that the provider runs is left out with a warning", () => {
    const result = read([
      { type: "web_search" },
      { googleSearch: {} },
      { type: "bash_1", name: "bash" },
      mcp,
    ]);
    expect(names(result)).toEqual(["tide"]);
    expect(result.problems.map(({ severity }) => severity)).toEqual([
      "warning",
      "warning",
      "warning",
    ]);
  });
});
