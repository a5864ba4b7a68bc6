// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are users' code
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { described, disabled, parameter, patch, patchOf, renamed } from "@/test-support/patch";
import { compile, converse, sandbox, sourceOf } from "@/test-support/sandbox";
import { patchSources } from "./patch";

describe("a description", () => {
  const file = (description, before = "") =>
    `import { z } from 'zod'\n${before}\nconst a = tool({\n  description: ${description}, // why\n  inputSchema: z.object({}),\n})\n`;

  it.each([
    ["'Old'", "Old", "It's new", "'It\\'s new'"],
    ["'One ' +\n    'two'", "One two", "One three", "'One ' +\n    'three'"],
    ["'One ' + 'two'", "One two", "Other", "'Other'"],
    ["`Up to ${2 + 3} rows`", "Up to 5 rows", "Up to 5 orders", "`Up to ${2 + 3} orders`"],
    ["`\n  Old\n`.trim()", "Old", "New ${x} `y`", "`\n  New \\${x} \\`y\\`\n`.trim()"],
    ["['A.', 'B.'].join(' ')", "A. B.", "A. C.", "['A.', 'C.'].join(' ')"],
  ])("written as %s changes in place", async (before, was, text, after) => {
    expect(await patch(file(before), described("a", was, text))).toBe(file(after));
  });

  it("changes in the constant that holds it, in whichever file", async () => {
    const tools = file("TEXT.a", "import { TEXT } from './text'");
    const files = { "tools.ts": tools, "text.ts": 'export const TEXT = { a: "Old" } as const;' };
    expect(await patch(files, described("a", "Old", "New"))).toEqual([
      tools,
      'export const TEXT = { a: "New" } as const;',
    ]);
  });

  it("leaves a constant that another tool shares", async () => {
    const before = "const D = 'Old'\nconst b = tool({ description: D, inputSchema: z.object({}) })";
    expect(await patch(file("D", before), described("a", "Old", "New"))).toBe(
      file("'New'", before),
    );
  });

  it.each([
    [
      "const a = tool({ inputSchema: z.object({}) })",
      'const a = tool({ description: "New", inputSchema: z.object({}) })',
    ],
    ["const a = z.object({})", 'const a = z.object({}).describe("New")'],
    ['server.tool("a", {}, () => 1)', 'server.tool("a", "New", {}, () => 1)'],
  ])("is added to %s", async (before, after) => {
    expect(await patch(before, described("a", "", "New"))).toBe(after);
  });

  it("changes where a factory is given it", async () => {
    const text = `const make = (description) => tool({ description, inputSchema: z.object({}) });
      export const tools = { a: make("First"), b: make("Second") };`;
    expect(await patch(text, described("b", "Second", "New"))).toBe(text.replace("Second", "New"));
  });

  it("keeps CRLF and a BOM, and comes as a diff", async () => {
    const text = `\uFEFF${file("`Old`").replaceAll("\n", "\r\n")}`;
    const { sources, diff } = await patchSources(
      [sourceOf(text)],
      [described("a", "Old", "A\nB")],
      sandbox,
    );
    expect(sources[0].files[0].text).toBe(text.replace("Old", "A\r\nB"));
    expect(diff).toMatch(/^--- a\/tools.ts\n\+\+\+ b\/tools.ts\n@@/);
  });

  it("stays text, whatever it holds", async () => {
    const unit = fc.constantFrom(..."'\"`\\${}\n\r\u2028n/*é😀\0");
    const property = fc.asyncProperty(
      fc.string({ unit, minLength: 1 }),
      fc.constantFrom(..."'\"`"),
      async (text, quote) => {
        const { tools } = await compile(
          await patch(file(`${quote}Old${quote}`), described("a", "Old", text)),
        );
        expect(tools[0].description).toBe(text);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });
});

describe("a parameter's description", () => {
  const file = (schema, before = "") =>
    `${before}\nconst a = tool({ description: "A", inputSchema: ${schema} });`;

  it.each([
    ["z.object({ id: z.string() })", "id", "", 'z.object({ id: z.string().describe("New") })'],
    [
      'z.object({ id: z.string().describe("Old").nullable() })',
      "id",
      "Old",
      'z.object({ id: z.string().describe("New").nullable() })',
    ],
    [
      'z.object({ id: z.string().meta({ description: "Old" }) })',
      "id",
      "Old",
      'z.object({ id: z.string().meta({ description: "New" }) })',
    ],
    [
      "z.object({ id: z\n  .string()\n  .min(1) })",
      "id",
      "",
      'z.object({ id: z\n  .string()\n  .min(1)\n  .describe("New") })',
    ],
    [
      "z.object({ rows: z.array(z.object({ id: z.int() })) })",
      "rows.id",
      "",
      'z.object({ rows: z.array(z.object({ id: z.int().describe("New") })) })',
    ],
    [
      'jsonSchema({ type: "object", properties: { id: { type: "string" } } })',
      "id",
      "",
      'jsonSchema({ type: "object", properties: { id: { type: "string", description: "New" } } })',
    ],
  ])("is written into %s", async (before, path, was, after) => {
    expect(await patch(file(before), parameter("a", path, was, "New"))).toBe(file(after));
  });

  it("is removed when emptied", async () => {
    const text = file('z.object({ id: z.string().describe("Old") })');
    expect(await patch(text, parameter("a", "id", "Old", ""))).toBe(
      file("z.object({ id: z.string() })"),
    );
  });

  it.each([
    ["z.object({ id })", 'z.object({ id: id.describe("New") })'],
    ["Shared", 'Shared.extend({ id: Shared.shape.id.describe("New") })'],
    [
      "z.object({ ...Shared.shape })",
      'z.object({ ...Shared.shape, id: Shared.shape.id.describe("New") })',
    ],
  ])("that %s shares changes for this tool alone", async (before, after) => {
    const shared = `const id = z.string().describe("Old"); const Shared = z.object({ id });
      const b = tool({ description: "B", inputSchema: Shared });`;
    expect(await patch(file(before, shared), parameter("a", "id", "Old", "New"))).toBe(
      file(after, shared),
    );
  });
});

describe("a rename", () => {
  it("follows a variable to its uses and importers", async () => {
    const files = {
      "app.ts":
        'import { old } from "./tools";\nconst tools = { old };\nconst other = (old) => old.old;',
      "tools.ts": 'export const old: Tool = tool({ description: "A", inputSchema: z.object({}) });',
    };
    expect(await patch(files, renamed("old", "fresh"))).toEqual([
      'import { fresh } from "./tools";\nconst tools = { fresh };\nconst other = (old) => old.old;',
      files["tools.ts"].replace("old", "fresh"),
    ]);
  });

  it("takes the switch and the handler map along", async () => {
    const text = `const tools = [{ type: "function", function: { name: "old", description: "A" } }];
      const handlers = { old: () => 1 };
      function run(call) { switch (call.name) { case "old": return 1; } }`;
    expect(await patch(text, renamed("old", "fresh"))).toBe(text.replaceAll("old", "fresh"));
  });

  it("changes a key, in quotes if need be", async () => {
    const text = 'const tools = { old: tool({ description: "A", inputSchema: z.object({}) }) };';
    expect(await patch(text, renamed("old", "get-it"))).toBe(text.replace("old", '"get-it"'));
  });

  it("is refused where the variable's name is taken", async () => {
    const text = "const orders = []; const old = z.object({});";
    await expect(patch(text, renamed("old", "orders"))).rejects.toThrow(/by hand/);
  });

  it("is refused where the code has no place for the name", async () => {
    await expect(patch("const old = z.object({});", renamed("old", "get-it"))).rejects.toThrow(
      /`old` cannot be written into tools.ts:1/,
    );
  });
});

describe("a disabled tool", () => {
  it("goes with the lists that name it", async () => {
    const tool = (name) =>
      `const ${name} = tool({ description: "${name}", inputSchema: z.object({}) });\n\n`;
    const text = `${tool("a")}${tool("b")}${tool("c")}export const tools = { a, b, c };\n`;
    expect(await patch(text, disabled("b"), disabled("c"), renamed("a", "b"))).toBe(
      `${tool("a").replace("const a", "const b")}export const tools = { b };\n`,
    );
  });

  it("goes with its OpenAI wrapper", async () => {
    const entry = (name) =>
      `  { type: "function", function: { name: "${name}", description: "D" } },\n`;
    expect(await patch(`const tools = [\n${entry("a")}${entry("b")}];`, disabled("a"))).toBe(
      `const tools = [\n${entry("b")}];`,
    );
  });
});

describe("a merge", () => {
  const merge = {
    kind: "merge",
    name: "find",
    description: "Finds things",
    parameter: "scope",
    branches: [
      { value: "users", toolId: "find_users" },
      { value: "orders", toolId: "find_orders" },
    ],
  };
  const users = '{ query: z.string().describe("Words"), limit: z.number().default(5) }';
  const orders = '{ query: z.string(), status: z.enum(["open", "paid"]) }';

  it.each([
    `import { z } from "zod";
const input = "module";
export const find_users = tool({
  description: "Users",
  inputSchema: z.object(${users}),
  async execute({ query, limit }) {
    return [input, query, limit];
  },
});
export const find_orders = tool({
  description: "Orders",
  inputSchema: z.object(${orders}),
  execute: (given) => given,
});`,
    `import { z } from "zod/v3";
const input = "module";
server.tool("find_users", "Users", ${users}, ({ query, limit }) => [input, query, limit]);
server.tool("find_orders", "Orders", ${orders}, (given) => given);`,
  ])("keeps the original handlers working behind it", async (text) => {
    const { call } = await converse(
      await patch(text, merge, parameter("find", "query", "Words", "Text")),
    );
    expect(await call("find", { scope: "users", query: "q" })).toEqual({
      ok: true,
      value: ["module", "q", 5],
    });
    expect(await call("find", { scope: "orders", query: "q", status: "open" })).toEqual({
      ok: true,
      value: { query: "q", status: "open" },
    });
  });

  it("keeps a write a write", async () => {
    const text = `const tools = {
  find_users: tool({ description: "U", inputSchema: z.object({ id: z.string() }), whetstone: { effect: "write" }, execute: () => 1 }),
  find_orders: tool({ description: "O", inputSchema: z.object({ id: z.number() }), execute: () => 2 }),
};`;
    const { tools } = await compile(await patch(text, merge));
    expect(tools).toMatchObject([{ name: "find", settings: { effect: "write" } }]);
  });

  it.each([
    `const find_users = z.object(${users}).describe("U");\nconst find_orders = z.object(${orders}).describe("O");`,
    `const tools = ["users", "orders"].length && [
      { name: "find_users", description: "U", input_schema: { type: "object", properties: { a: { type: "string" } } } },
      { name: "find_orders", description: "O", input_schema: { type: "object", properties: {} } }];`,
  ])("works without handlers", async (text) => {
    const { tools } = await compile(await patch(text, merge));
    expect(tools).toMatchObject([{ name: "find", description: "Finds things" }]);
  });
});

it("patches documents beside code, and refuses edits in conflict", async () => {
  const files = {
    "a.ts": 'const a = z.object({}).describe("A");',
    "b.json": '[{ "name": "b", "description": "B" }]',
  };
  const stale = described("a", "Stale", "New");
  const { sources, refused } = await patchOf(files, stale, described("b", "B", "New"));
  expect(sources[0].files.map(({ text }) => text)).toEqual([
    files["a.ts"],
    files["b.json"].replace('"B"', '"New"'),
  ]);
  expect(refused).toEqual([{ edit: stale, message: expect.stringContaining("has changed") }]);
});

describe("a merge of tools without handlers of their own", () => {
  const file = (rest) => `import { db } from "./db"; const TIDE = "tide";
    const parameters = { type: "object", properties: {} };
    const tide = { name: TIDE, description: "Tides", parameters };
    const tools = [tide, { name: "ships", description: "Ships", parameters }];
    ${rest}`;
  const inLoop = (body) => `async function agent(calls) { for (const call of calls) { ${body} } }`;
  const branches = ["tide", "ships"].map((toolId) => ({ value: toolId, toolId }));
  const merge = { kind: "merge", name: "port", description: "Port", parameter: "scope", branches };

  it.each([
    'function runTool(name, args) { switch (name) { case "tide": return 1; case "ships": return 2; } }',
    'function runTool(name, args) { switch (name) { case "tide": case "ships": return db.all(); } }',
    inLoop('switch (call.name) { case "tide": db.tide(); break; case "ships": db.ships(); }'),
    inLoop('if (call.name === "tide") db.tide(); else if ("ships" === call.name) db.ships();'),
    inLoop("if (call.name === TIDE) db.tide(); else db.ships();"),
    inLoop("const handlers = { tide: db.tide, ships: db.ships }; handlers[call.name]();"),
    inLoop("({ tide() {}, ships: () => db.ships() })[call.name]();"),
    inLoop('new Map([["tide", db.tide], ["ships", db.ships]]).get(call.name)();'),
  ])("is refused if other code picks one by name: %s", async (rest) => {
    await expect(patch(file(rest), merge)).rejects.toThrow(/^The merge into .* by hand/);
  });

  it("is written if none does", async () => {
    const { tools } = await compile(await patch(file(inLoop("db.log({ ships: 2 });")), merge));
    expect(tools.map(({ name }) => name)).toEqual(["port"]);
  });
});
