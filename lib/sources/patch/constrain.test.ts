import { describe, expect, it } from "vitest";
import { constrained, parameter, patch, patchOf, renamed } from "@/test-support/patch";

const zodTool = (from, field, before = "") => `import { z } from "${from}";${before}
export const a = tool({ description: "A", inputSchema: z.object({ n: z.string(), p: ${field} }) });`;
const change = (constraints, path = "p") => constrained("a", path, constraints);

describe.each(["zod/v3", "zod/v4"])("constraints, with %s", (from) => {
  it.each([
    ['z.string().optional().describe("P")', { required: true }, 'z.string().describe("P")'],
    ['z.string().describe("P")', { required: false }, 'z.string().optional().describe("P")'],
    ['z.enum(["a", "b"]).default("a")', { required: true }, 'z.enum(["a", "b"])'],
    ['z.enum(["a", "b"]).default("a")', { remove: ["default"] }, 'z.enum(["a", "b"]).optional()'],
    ["z.number().optional()", { default: 5 }, "z.number().default(5)"],
    ["z.string().nullish()", { required: true }, "z.string().nullable()"],
    ["z.string().min(1).optional()", { enum: ["a", 'b"'] }, 'z.enum(["a", "b\\""]).optional()'],
    ["z.string().nullable()", { enum: ["a", "b"] }, 'z.enum(["a", "b"]).nullable()'],
    ["z.array(z.string()).min(1)", { enum: ["a", "b"] }, 'z.array(z.enum(["a", "b"])).min(1)'],
    ['z.enum(["a"])', { remove: ["enum"] }, "z.string()"],
    ["z.string().optional()", { pattern: "^a/\\d+$" }, "z.string().regex(/^a\\/\\d+$/).optional()"],
    ["z.string().regex(/x/)", { remove: ["pattern"] }, "z.string()"],
    ["z.string().email()", { remove: ["format"] }, "z.string()"],
    [
      'z\n  .string()\n  .describe("P")',
      { default: "x" },
      'z\n  .string()\n  .default("x")\n  .describe("P")',
    ],
  ])("%s with %j", async (field, constraints, expected) => {
    expect(await patch(zodTool(from, field), change(constraints))).toBe(zodTool(from, expected));
  });

  it("writes formats and numbers in that version's own way", async () => {
    const is3 = from.endsWith("3");
    const date = is3 ? "z.string().date()" : "z.iso.date().meta({ pattern: undefined })";
    expect(await patch(zodTool(from, 'z.string().describe("P")'), change({ format: "date" }))).toBe(
      zodTool(from, `${date}.describe("P")`),
    );
    expect(await patch(zodTool(from, date), change({ remove: ["format"] }))).toBe(
      zodTool(from, "z.string()"),
    );
    expect(await patch(zodTool(from, "z.number().int()"), change({ enum: [1, 2] }))).toBe(
      zodTool(from, is3 ? "z.union([z.literal(1), z.literal(2)])" : "z.literal([1, 2])"),
    );
  });

  it("leaves a shared schema as it is", async () => {
    const shared = "\nconst Id = z.string().optional();";
    expect(await patch(zodTool(from, "Id", shared), change({ required: true }))).toBe(
      zodTool(from, "z.string()", shared),
    );
  });
});

it("writes constraints and examples into a JSON Schema in code", async () => {
  const source = (p, rest) => `const text = { type: 'string' };
export const tools = [{
  name: 'a',
  description: 'A',
  input_schema: { type: 'object', properties: { n: text, ${p} }${rest}
}];`;
  expect(
    await patch(
      source("p: text, q: { type: 'string', default: 'x' }", " },"),
      change({ enum: ["a"] }),
      change({ required: true }, "q"),
      { kind: "examples", toolId: "a", examples: [{ q: "y" }] },
    ),
  ).toBe(
    source(
      "p: { ...text, enum: ['a'] }, q: { type: 'string' }",
      ", required: ['q'] },\n  input_examples: [{ q: 'y' }],",
    ),
  );
});

it("writes the AI SDK's input examples", async () => {
  const edit = { kind: "examples", toolId: "a", examples: [{ n: "1", p: 2 }] };
  expect(await patch(zodTool("zod", "z.number()"), edit)).toContain(
    'inputExamples: [{ input: { n: "1", p: 2 } }]',
  );
});

const YAML = `tools:
  # The first.
  - name: a
    input_schema:
      type: object
      properties:
        n:
          type: string
        p:
          type: string
          default: x
      required:
      - n
  - name: b # The second.
    description: B
`;

it("writes constraints, examples and an order into YAML", async () => {
  const [text] = await patch(
    { "tools.yaml": YAML },
    change({ required: true, enum: ["x", "y: z"] }),
    parameter("a", "p", "", "P"),
    { kind: "examples", toolId: "a", examples: [{ n: "1", p: "x" }] },
    { kind: "order", toolIds: ["b"] },
  );
  expect(text).toBe(`tools:
  - name: b # The second.
    description: B
  # The first.
  - name: a
    input_examples: [{"n": "1", "p": "x"}]
    input_schema:
      type: object
      properties:
        n:
          type: string
        p:
          type: string
          description: P
          enum: ["x", "y: z"]
      required: ["n", "p"]
`);
});

it("does not give an OpenAI definition a field that its API would refuse", async () => {
  const files = { "tools.json": '[{"name": "a", "parameters": {"type": "object"}}]' };
  const { refused, diff } = await patchOf(files, { kind: "examples", toolId: "a", examples: [{}] });
  expect([refused[0].message, diff]).toEqual([
    expect.stringContaining("Only a definition in Anthropic's"),
    "",
  ]);
});

describe("the order of tools", () => {
  const define = (name) => `tool({ description: "${name}", inputSchema: z.object({}) })`;
  const order = { kind: "order", toolIds: ["c", "a"] };

  it("is written into an object, with comments and new names", async () => {
    const [a, b, c] = [
      `  // About a.\n  a: ${define("A")},\n`,
      `  b: ${define("B")}, // About b.\n`,
      `  c: ${define("C")},\n`,
    ];
    expect(await patch(`export const tools = {\n${a}${b}${c}};`, order, renamed("c", "d"))).toBe(
      `export const tools = {\n${c.replace("c:", "d:")}${a}${b}};`,
    );
  });

  it("is written into the definitions and the list that names them", async () => {
    const source = (...names) =>
      `${names.map((name) => `const ${name} = ${define(name)};\n`).join("")}export const tools = { ${names.join(", ")} };`;
    expect(await patch(source("a", "b", "c"), order)).toBe(source("c", "a", "b"));
  });

  it("is refused across files", async () => {
    const { refused, diff } = await patchOf(
      { "a.json": '[{"name": "a"}]', "c.json": '[{"name": "c"}]' },
      order,
    );
    expect([refused[0].message, diff]).toEqual([expect.stringContaining("by hand"), ""]);
  });
});

it("writes the system prompt where it is a string, and gives code for a setting", async () => {
  const source = zodTool(
    "zod",
    "z.number()",
    '\nexport const system = "You help sailors to plan.";',
  );
  const system = { kind: "system", was: "You help sailors to plan.", text: 'You help "pilots".' };
  const { sources, refused, settings } = await patchOf(source, system, { kind: "strict" });
  expect(sources[0].files[0].text).toContain('system = "You help \\"pilots\\".";');
  expect(refused).toEqual([]);
  expect(settings).toMatchObject([
    { edit: { kind: "strict" }, code: expect.stringContaining("strict: true") },
  ]);
});
