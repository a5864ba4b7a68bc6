// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are users' code
import { once } from "node:events";
import { createServer } from "node:http";
import { expect, it, onTestFinished } from "vitest";
import { described, merged, patch, patchOf } from "@/test-support/patch";
import { converse } from "@/test-support/sandbox";

const tool = (name, shape, rest = "execute: async (input) => input") =>
  `export const ${name} = tool({ description: "${name}", inputSchema: z.strictObject({ ${shape} }), ${rest} });\n`;

it.each(["zod", "zod/v3"])(
  "each branch keeps its own default and optionality, in %s",
  async (zod) => {
    const text = [
      `import { z } from "${zod}"; const Week = z.number().default(7);\n`,
      tool("a", "days: Week, deep: z.boolean().default(true)"),
      tool("b", "days: z.number().default(30).describe('Days')"),
      tool("c", "days: z.number().optional()"),
      tool("d", "days: z.number().transform((days) => days * 2)"),
    ].join("");
    const { call, spec } = await converse(await patch(text, merged("m", "a", "b", "c", "d")));
    const inputs = [{ scope: "a" }, { scope: "b" }, { scope: "c" }, { scope: "d", days: 2 }];
    const replies = await Promise.all(inputs.map((input) => call("m", input)));
    expect(replies.map(({ value }) => value)).toEqual([
      { days: 7, deep: true },
      { days: 30 },
      {},
      { days: 4 },
    ]);
    expect(spec("m").inputSchema.properties.days).toEqual({
      type: "number",
      description: 'Days Default: 7 when scope is "a"; 30 when scope is "b".',
    });
  },
);

it("keeps the values in the originals' descriptions live", async () => {
  const text = `const port = () => "Cork";\n${tool("a", "n: z.number().describe(`In ${port()}`)")}${tool("b", "")}`;
  const patched = await patch(text.replace('"b"', "`At ${port()}`"), merged("m", "a", "b"));
  const { spec } = await converse(patched.replace('"Cork"', '"Sligo"'));
  expect(JSON.stringify(spec("m"))).toMatch(/At Sligo.*In Sligo/);
});

it.each([
  [
    "shapes its result for the model",
    tool("a", "") +
      tool("b", "", 'execute: () => 1, toModelOutput: () => ({ type: "text", value: "b" })'),
  ],
  [
    "would get another's nested default, though it cannot run here",
    `import { db } from "db";\n${tool("a", "page: z.object({ size: z.number().default(9) })", "execute: (input) => db(input)")}${tool("b", "page: z.object({ size: z.number().min(0).optional() }).default({})", "execute: (input) => db(input)")}`,
  ],
])("is refused alone if a tool %s", async (_, text) => {
  const merge = merged("m", "a", "b");
  const { diff, refused } = await patchOf(text, merge, described("a", "a", "New"));
  expect(refused).toEqual([
    { edit: merge, message: expect.stringMatching(/With the arguments|differ in/) },
  ]);
  expect(diff).toContain("New");
  expect(diff).not.toContain("scope");
});

it("is checked without sending a request", async () => {
  const received = [];
  const server = createServer((request, reply) => reply.end(String(received.push(request.url))));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close());
  const post = `execute: () => fetch("http://127.0.0.1:${server.address().port}", { method: "POST" })`;
  const text = tool("a", "", post) + tool("b", "", post);
  expect(await patch(text, merged("m", "a", "b"))).toContain("scope");
  expect(received).toEqual([]);
});

it("keeps Zod for an MCP server when some tools take no arguments", async () => {
  const text = `server.registerTool("a", { inputSchema: { n: z.number().default(2) } }, ({ n }) => n);
server.tool("b", "B", (context) => typeof context.signal);
server.registerTool("c", { description: "C", inputSchema: {} }, () => "c");`;
  const { call, spec } = await converse(await patch(text, merged("m", "a", "b", "c")));
  expect(spec("m").zod).toBeDefined();
  const replies = await Promise.all(["a", "b", "c"].map((scope) => call("m", { scope })));
  expect(replies.map(({ value }) => value)).toEqual([2, "object", "c"]);
});

it.each(["providerOptions: { a: { cache: true } }", "onInputAvailable() {}"])(
  "a merge keeps %s if all the tools have it, and is refused if only one does",
  async (member) => {
    const having = (name) => tool(name, "", `${member}, execute: () => 1`);
    expect(await patch(having("a") + having("b"), merged("m", "a", "b"))).toContain(member);
    for (const text of [having("a") + tool("b", ""), tool("a", "") + having("b")]) {
      const { refused } = await patchOf(text, merged("m", "a", "b"));
      expect(refused[0].message).toContain(`differ in \`${member.match(/\w+/)[0]}\``);
    }
  },
);
