import { expect, test } from "vitest";
import { converse } from "@/test-support/sandbox";

const TOOLS = `import { db } from "./db"; import { server } from "./server";
  const parameters = { type: "object", properties: { port: { type: "string" } } };
  const tools = [{ name: "tide", description: "Tides", parameters }, { name: "ships", description: "Ships", parameters }];
  function tideAt({ port }) { return "High at " + port; }`;
const choose = (name: string, input: string, wrap = (result: string) => result) =>
  `switch (${name}) { case "ships": return db.ships(); case "old_tide": case "tide": return ${wrap(`tideAt(${input})`)}; default: throw new Error("Unknown"); }`;

test.each([
  `export async function runTool(name: string, args: unknown) { ${choose("name", "args")} }`,
  `const execute = (toolName, argsJson) => { ${choose("toolName", "JSON.parse(argsJson)")} };`,
  `function handleCall(call) { const raw = call.function.arguments; ${choose("call.function.name", "JSON.parse(raw)", (result) => `{ role: "tool", tool_call_id: call.id, content: ${result} }`)} }`,
  `function processToolUse({ name, input }) { ${choose("name", "input")} }`,
  `server.setRequestHandler(Call, async (request) => { const { name, arguments: args } = request.params; ${choose("name", "args", (result) => `{ content: [{ type: "text", text: ${result} }] }`)} });`,
  `const handlers: Record<string, Handler> = { tide: tideAt, async ships(args) { return db.ships(args); } };`,
])(
  "a handler kept apart runs, and only the one that needs a package is mocked: %s",
  async (code) => {
    const { call, spec } = await converse(`${TOOLS}\n${code}`);
    expect(await call("tide", { port: "Leith" })).toEqual({ ok: true, value: "High at Leith" });
    expect(spec("ships")).toMatchObject({
      implementation: "none",
      mockReason: expect.stringContaining("`db`"),
    });
  },
);

test.each([
  `function labelOf(name, args) { ${choose("name", "args")} }`,
  `function runTool(name, args, user) { ${choose("name", "args")} }`,
  `function runTool(name, args) { ${choose("name", "args")} } function handle(name, args) { ${choose("name", "args")} }`,
  `const functions = { tide: (port) => port };`,
  `const icons = { tide: () => "wave" };`,
])("what may not be its handler is not run: %s", async (code) => {
  expect((await converse(`${TOOLS}\n${code}`)).spec("tide").implementation).toBe("none");
});
