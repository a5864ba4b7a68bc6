import { describe, expect, it } from "vitest";
import { converse } from "@/test-support/sandbox";

const handler = (body, schema = "z.object({})") =>
  `const a = tool({ description: "A", inputSchema: ${schema}, execute: async (input, context) => { ${body} } });`;
const run = async (body) => (await converse(handler(body))).call("a");

describe.each(["zod/v3", "zod/v4"])("arguments, with %s", (from) => {
  const open = (schema) =>
    converse(`import { z } from "${from}";${handler("return input", schema)}`);

  it("reach the handler parsed", async () => {
    const { call } = await open(
      "z.object({ days: z.number().default(3), port: z.string().transform((p) => p.length) })",
    );
    expect(await call("a", { port: "Brest" })).toEqual({ ok: true, value: { days: 3, port: 5 } });
  });

  it("are refused in sentences that name the field, what was expected and what came", async () => {
    const { check } =
      await open(`z.object({ rows: z.array(z.object({ n: z.number().min(1) })), unit: z.enum(["m", "ft"]),
      port: z.string(), code: z.string().refine(async (code) => code === "ok", "Ask the harbour for a code") })`);
    expect(
      (await check("a", { rows: [{ n: 0 }, { n: "2" }], unit: "km", code: "x" })).map(
        ({ message }) => message,
      ),
    ).toEqual([
      "`rows[0].n` must be at least 1, but got 0.",
      '`rows[1].n` must be a number, but got the string "2".',
      '`unit` must be "m" or "ft", but got the string "km".',
      "`port` is required (a string), but is missing.",
      '`code` cannot be "x": Ask the harbour for a code.',
    ]);
  });

  it("pass the formats that need the platform", async () => {
    const ip = from.endsWith("4") ? "z.ipv6()" : "z.string().ip()";
    const { check } = await open(
      `z.object({ url: z.string().url(), data: z.string().base64(), ip: ${ip}, face: z.string().emoji(), jwt: z.string().jwt() })`,
    );
    const jwt = `${btoa('{"alg":"HS256","typ":"JWT"}')}.e30.c2ln`;
    expect(
      await check("a", {
        url: "https://example.com/a?b",
        data: "aGk=",
        ip: "2001:db8::1",
        face: "😀",
        jwt,
      }),
    ).toEqual([]);
    expect(await check("a", { url: "no", data: "!", ip: "1", face: "a", jwt: "a" })).toHaveLength(
      5,
    );
  });
});

describe("a handler", () => {
  it.each([
    ["return undefined", null],
    [
      "return { n: 5n, big: 2n ** 70n, no: undefined, nan: NaN }",
      { n: 5, big: { $exactNumber: "1180591620717411303424" }, nan: null },
    ],
    [
      "return [new Date(0), new Set([1]), new Map([['a', 1]])]",
      ["1970-01-01T00:00:00.000Z", [1], { a: 1 }],
    ],
    ["const a = { b: {} }; a.b.a = a; return a", { b: { a: "[Circular]" } }],
    ["return 'nul \\0 and half \\ud83d'", "nul \0 and half \ud83d"],
    ["return { content: [], structuredContent: { m: 4.2 } }", { m: 4.2 }],
    ["return context.toolCallId", "call-1"],
  ])("may %s", async (body, value) => expect(await run(body)).toEqual({ ok: true, value }));

  it.each([
    ["throw 'Plain'", { message: "Plain" }],
    ["throw { reason: 'odd' }", { message: '{"reason":"odd"}' }],
    [
      "throw Object.assign(new Error('Slow'), { statusCode: 429, retryAfter: 2 })",
      { message: "Slow", status: 429, retryAfterMs: 2000 },
    ],
    [
      "throw Object.assign(new Error('Busy'), { response: { status: 503, headers: { 'Retry-After': '1' } } })",
      { message: "Busy", status: 503, retryAfterMs: 1000 },
    ],
    [
      "throw new Error('Down', { cause: { code: 'ECONNREFUSED' } })",
      { message: "Down", code: "ECONNREFUSED" },
    ],
    ["return { isError: true, content: [{ type: 'text', text: 'No' }] }", { message: "No" }],
    ["const f = () => f() + 1; f()", { message: "stack overflow" }],
    [
      "return 'x'.repeat(33 * 2 ** 20)",
      { message: "The result is larger than the limit of 32 MB." },
    ],
  ])("fails with %s", async (body, error) => expect(await run(body)).toEqual({ ok: false, error }));

  it("calls other tools, itself included, and catches their errors", async () => {
    const body = `if (input.n === 0) throw Object.assign(new Error("Bottom"), { status: 404 });
      return context.callTool("a", { n: input.n - 1 }).then((r) => [...r, input.n], (error) => [error.status]);`;
    const { call } = await converse(handler(body, "z.object({ n: z.number() })"));
    expect(await call("a", { n: 3 })).toEqual({ ok: true, value: [404, 2, 3] });
  });

  it("gives way to a mock, and says so, when it turns out to need an import", async () => {
    const { call, notices } = await converse({
      "tools.ts": `import * as store from "./store"; ${handler("return store.find()")}`,
      "store.ts": 'import pg from "pg"; export const find = () => pg.query();',
    });
    expect(await call("a")).toMatchObject({ ok: true, value: { mock: true } });
    expect(notices).toEqual(["mocked"]);
  });

  it("says once that earlier turns' state is gone", async () => {
    const { call, notices } = await converse(handler("return 1"), { continued: true });
    await call("a");
    await call("a");
    expect(notices).toEqual(["state-lost"]);
  });
});

describe("a mock", () => {
  it("is generated from the output schema, the same for the same call", async () => {
    const { call, spec, toolbox } = await converse(
      'const a = tool({ description: "A", outputSchema: z.object({ at: z.date(), n: z.int() }) });',
    );
    const reply = await call("a");
    expect(await toolbox.validateOutput(spec("a"), reply.value)).toEqual([]);
    expect(await toolbox.validateOutput(spec("a"), { n: 1 })).toHaveLength(1);
    expect(await call("a")).toEqual(reply);
  });

  it("goes by arguments, then by its fixed result", async () => {
    const { spec, toolbox } = await converse(handler("return 'code'"));
    const byArguments = [
      { arguments: { id: 1 }, result: "one" },
      { arguments: { id: 2 }, result: { message: "Gone", status: 410 }, isError: true },
    ];
    const tool = {
      ...spec("a"),
      settings: { handler: { kind: "mock", byArguments, result: null } },
    };
    expect(toolbox.handlerOf(tool).kind).toBe("mock");
    expect(
      await Promise.all([1, 2, 3].map((id) => toolbox.execute(tool, { id, more: true }, {}))),
    ).toEqual([
      { ok: true, value: "one" },
      { ok: false, error: { message: "Gone", status: 410 } },
      { ok: true, value: null },
    ]);
  });
});
