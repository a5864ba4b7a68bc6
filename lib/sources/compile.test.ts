// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are users' code
import { describe, expect, it } from "vitest";
import { LIMITS } from "@/lib/domain/limits";
import { compile, sandbox, sourceOf } from "@/test-support/sandbox";
import { compileSources } from "./compile";

const HEALTHY = 'const healthy = tool({ description: "Fine", inputSchema: z.object({}) });';
const ids = ({ tools }) => tools.map(({ id }) => id);
const withSchema = (schema, from = "zod") =>
  `import { z } from "${from}";\nconst a = tool({ description: "A", inputSchema: ${schema} });\n${HEALTHY}`;

describe.each(["zod/v3", "zod/v4"])("schemas from %s", (from) => {
  const schemaOf = async (schema) => (await compile(withSchema(schema, from))).tools[0].inputSchema;

  it("describe the input, in which a default is optional", async () => {
    const schema = await schemaOf(
      'z.object({ port: z.string().describe("P"), days: z.number().int().default(3), n: z.string().transform(Number) })',
    );
    expect(schema.required).toEqual(["port", "n"]);
    expect(schema.properties).toEqual({
      port: { type: "string", description: "P" },
      days: { type: "integer", default: 3 },
      n: { type: "string" },
    });
  });

  it("keep a reference for recursion, and only for that", async () => {
    const { tools } = await compile(`import { z } from "${from}";
      const Spot = z.object({ x: z.number() });
      const Leg = z.object({ from: Spot, to: Spot, next: z.lazy(() => Leg).optional() });
      const a = tool({ description: "A", inputSchema: Leg });`);
    expect(tools[0].inputSchema.properties).toMatchObject({
      to: { type: "object" },
      next: { $ref: "#" },
    });
  });

  it("refuse a date in that tool alone, unless it is coerced", async () => {
    const compiled = await compile(
      withSchema("z.object({ trip: z.object({ at: z.date().optional() }) })", from),
    );
    expect(ids(compiled)).toEqual(["healthy"]);
    expect(compiled.problems).toMatchObject([
      { tool: "a", place: { line: 2 }, message: expect.stringMatching(/`trip.at`.*ISO string/) },
    ]);
    const coerced = await schemaOf("z.object({ at: z.coerce.date() })");
    expect(coerced.properties.at).toEqual({ type: "string", format: "date-time" });
  });
});

describe("the Zod version", () => {
  it.each([
    ["z.object({ a: z.string() })", 4],
    ["z.object({ a: z.record(z.number()) })", 3],
    ['z.object({ a: z.string({ required_error: "Say" }) })', 3],
  ])("of %s is %i", async (schema, version) => {
    expect(await compile(withSchema(schema))).toMatchObject({
      zodVersions: { main: version },
      problems: [],
    });
  });

  it("can be switched, with a warning where the real converter would give nothing", async () => {
    const text = `import { z } from "zod"; import { zodToJsonSchema } from "zod-to-json-schema";
      const tools = [{ name: "a", description: "A", parameters: zodToJsonSchema(z.object({ port: z.string() })) }];`;
    expect(await compile(text)).toMatchObject({ tools: [{ zod: 3 }], problems: [] });
    expect(await compile(text, { zod: 4 })).toMatchObject({
      tools: [{ zod: 4, inputSchema: { required: ["port"] } }],
      problems: [{ severity: "warning", message: expect.stringContaining("empty schema") }],
    });
  });
});

describe("one broken tool hides no other", () => {
  it.each([
    [
      "const a = tool({ description: 'A',\n inputSchema: z.object({ id: nope }) });",
      2,
      /schema of `a`.*'nope' is not defined/,
    ],
    [
      "const say = () => { throw new Error('Boom') };\nconst a = tool({ description: say() });",
      1,
      /description of `a`.*Boom/,
    ],
    [
      "\nconst a = tool({ description: 'A', inputSchema: z.objcet({}) });",
      2,
      /schema of `a`.*objcet/,
    ],
    ["export const a = z.object({ id: z.strin() });", 1, /schema of `a`.*strin/],
    ["const a = tool({ description: 5 });", 1, /not a string/],
    [
      "const a = tool({ description: 'A', whetstone: { effect: 'wrote' } });",
      1,
      /settings of `a`.*effect/,
    ],
    ["const a = tool({\n description: 'A' inputSchema: z.object({}) });", 2, /Syntax error/],
    ["const a = tool({\n description: 'A',", 3, /Syntax error/],
  ])("%s", async (broken, line, message) => {
    const compiled = await compile(`${broken}\n${HEALTHY}`);
    expect(ids(compiled)).toEqual(["healthy"]);
    expect(compiled.problems).toMatchObject([
      {
        severity: "error",
        message: expect.stringMatching(message),
        place: { file: "tools.ts", line },
      },
    ]);
  });
});

describe("what the sandbox does not have", () => {
  const top = `import { z } from "zod"; import OpenAI from "openai"; import { db, TEXT, Id, isId } from "./db";
    const client = new OpenAI({ apiKey: process.env.KEY });
    if (!process.env.KEY) throw new Error("No key");
    const ask = (text) => client.responses.create({ input: text });\n`;

  it.each([
    ["() => db.find()", /`db` from "\.\/db"/],
    ["() => ask('x')", /`OpenAI` from "openai"/],
    ["async () => { try { new WebSocket('') } catch {} }", /`WebSocket`/],
    ["() => process.env.KEY", /process\.env/],
    ["db.find", /`db`/],
    ["() => import('pg')", /import\(\)/],
  ])("makes the handler %s a mock", async (handler, reason) => {
    expect(
      await compile(
        `${top}const a = tool({ description: "A", inputSchema: z.object({}), execute: ${handler} });`,
      ),
    ).toMatchObject({
      tools: [{ implementation: "none", mockReason: expect.stringMatching(reason) }],
      problems: [],
    });
  });

  it("spares the rest of a settings object, and does not start the application", async () => {
    const compiled = await compile(`${top}const config = { key: process.env.KEY, most: 10 };
      const a = tool({ description: "Up to " + config.most });
      async function main() { for (;;) try { await ask("again"); } catch {} }
      main();`);
    expect(compiled).toMatchObject({ tools: [{ description: "Up to 10" }], problems: [] });
  });

  it("leaves a handler alone that only has a variable of the same name", async () => {
    const { tools } = await compile(
      `${top}const a = tool({ description: "A", execute: ({ db }) => ({ client: db.ask }) });`,
    );
    expect(tools[0].implementation).toBe("code");
  });

  it.each([
    ["description: TEXT", /description of `a` needs `TEXT` from "\.\/db"/],
    ["description: `In ${process.env.REGION ?? 'eu'}`", /process\.env\.REGION/],
    ["description: process.env.BETA ? 'A' : 'B'", /process\.env\.BETA/],
    ["inputSchema: z.object({ id: Id })", /schema of `a` needs `Id`/],
    [
      "inputSchema: z.object({ id: z.string().refine((id) => isId(id)) })",
      /schema of `a` needs `isId`/,
    ],
    ["inputSchema: z.object(shape)", /schema of `a` needs `db`/],
    ["...db.common", /`db`/],
  ])("is an error in %s, never a guess", async (part, message) => {
    const compiled = await compile(`${top}const shape = {}; if (db.isNew) shape.id = z.string();
      const a = tool({ ${part} });\n${HEALTHY}`);
    expect(ids(compiled)).toEqual(["healthy"]);
    expect(compiled.problems).toMatchObject([
      { severity: "error", tool: "a", message: expect.stringMatching(message) },
    ]);
  });
});

describe("sources", () => {
  it("hold files that import each other, and JSON as data", async () => {
    const compiled = await compile({
      "app/route.ts": `import { weatherTool as w } from "@/lib"; export const POST = () => streamText({ tools: { get_weather: w } });`,
      "lib/index.ts": 'export * from "./weather.js";',
      "lib/weather.ts": `import cities from "../cities.json"; import * as shared from "./shared";
        export const weatherTool = tool({ description: shared.TEXT, inputSchema: z.object({ city: z.enum(cities) }) });`,
      "lib/shared.ts": 'import "./weather"; export const TEXT = "Weather", Unused = z.object({});',
      "cities.json": '["Brest"]',
    });
    expect(compiled).toMatchObject({
      problems: [],
      tools: [
        {
          id: "get_weather",
          description: "Weather",
          place: { file: "lib/weather.ts", line: 2 },
          inputSchema: { properties: { city: { enum: ["Brest"] } } },
        },
      ],
    });
  });

  it.each([
    '// Pasted\n[{ "name": "a", "description": "f(x)" }]',
    "tools:\n  - name: a\n    description: A",
  ])("may be a document under any name, which starts no sandbox", async (text) =>
    expect(ids(await compileSources([sourceOf(text)], undefined))).toEqual(["a"]),
  );

  it("give tools of one name ids of their own", async () => {
    const twice = 'server.tool("a", () => 1); server.tool("a", () => 2);';
    expect(
      ids(await compileSources([sourceOf(twice), sourceOf(twice, { id: "more" })], sandbox)),
    ).toEqual(["a", "a#2", "a@more", "a#2@more"]);
  });

  it("may be one bare schema that holds itself", async () => {
    const { tools } = await compile(
      "const Leg = z.object({ get next() { return Leg.optional() } })",
    );
    expect(tools).toMatchObject([
      { id: "Leg", inputSchema: { properties: { next: { $ref: "#" } } } },
    ]);
  });

  it("carry the settings that a tool declares", async () => {
    const { tools } =
      await compile(`const a = tool({ description: "A", needsApproval: true, whetstone: { cacheMs: 5 } });
      server.registerTool("b", { annotations: { readOnlyHint: false } }, () => 1);`);
    expect(tools.map(({ settings }) => settings)).toEqual([
      { needsApproval: true, cacheMs: 5 },
      { effect: "write" },
    ]);
  });

  it("are refused past the limits", async () => {
    expect((await compile("x".repeat(LIMITS.sourceBytes + 1))).problems[0].message).toMatch(/8 MB/);
    expect((await compile(`const a = ${"[".repeat(50_000)}`)).problems[0].message).toMatch(
      /nested too deeply/,
    );
  });

  it("say so when they hold no tool", async () => {
    expect((await compile("const a = 1;")).problems[0].message).toMatch(/No tools were found/);
    expect((await compile(" \n")).problems).toEqual([]);
  });
});
