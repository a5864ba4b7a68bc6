import { expect, it } from "vitest";
import { sourceLinter } from "@/test-support/lint-source";

const lintFile = sourceLinter("schema-nonstandard");
const toolOf = (name, field, root = {}) => ({
  name,
  description: "Holds a berth.",
  inputSchema: { type: "object", properties: { minutes: field }, ...root },
});
const lintField = (field, target?, root?) =>
  lintFile("tools.json", JSON.stringify([toolOf("hold", field, root)]), target);

it.each([
  // Anthropic's "JSON schema is invalid", in Dokploy/mcp#74 and MarkusPfundstein/mcp-gsuite#61.
  [
    { type: "integer", minimum: 0, exclusiveMinimum: true },
    "error: In `hold`, `exclusiveMinimum: true`",
  ],
  [{ type: "integer", required: false }, "error: In `hold`, `required: false`"],
  [{ type: "integer", required: true }, "error: In `hold`, `required: true`"],
  [{ type: "float" }, 'error: In `hold`, `type: "float"`'],
  [{ type: "string", enum: null }, "error: In `hold`, `enum: null`"],
  [{ type: "string", enum: ["a"], nullable: true }, "warning: In `hold`, `nullable: true`"],
])("reports %j once", async (field, opening) => {
  expect(await lintField(field, "anthropic", { required: [] })).toEqual([
    expect.stringContaining(`${opening} on \`minutes\` is not JSON Schema.`),
  ]);
});

it("reports a name that is required twice", async () => {
  expect(await lintField({}, undefined, { required: ["minutes", "minutes"] })).toEqual([
    expect.stringContaining("Name each field once"),
  ]);
});

it.each([
  { type: ["integer", "null"], exclusiveMinimum: 0, default: null },
  { type: "string", nullable: false },
  { type: "object", properties: { required: { type: "boolean" }, nullable: {} } },
])("is silent on %j", async (field) => {
  expect(await lintField(field)).toEqual([]);
});

it("takes Gemini's spelling as right, except for another provider", async () => {
  const lintFor = (target?) =>
    lintField({ type: "STRING", nullable: true }, target, { type: "OBJECT" });
  expect(await lintFor()).toEqual([]);
  expect(await lintFor("gemini")).toEqual([]);
  expect(await lintFor("openai")).toHaveLength(2);
});

it("reads schemas in code too, and gives one finding for one cause", async () => {
  const tools = ["a", "b"].map((name) => toolOf(name, { type: "string", required: false }));
  expect(await lintFile("tools.ts", `export const tools = ${JSON.stringify(tools)};`)).toEqual([
    expect.stringContaining("In `a` and `b`, `required: false` on `minutes`"),
  ]);
});
