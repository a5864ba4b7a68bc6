import { expect, it } from "vitest";
import { applyEdits, withEdit } from "@/lib/schema/edits";
import { spec } from "@/test-support/lint-rule";
import { merged, patch } from "@/test-support/patch";

const MARK = { type: "ephemeral" };
const options = (fields) => ({ kind: "options", toolId: "a", ...fields });
const aiSdk = (more) =>
  `export const a = tool({ description: "A", inputSchema: z.object({})${more} });`;
const plain = (head, key, more) =>
  `export const tools = [{ ${head}name: "a", description: "A", ${key}: { type: "object" }${more} }];`;
const anthropic = (more) => plain("", "input_schema", more);
const responses = (more) => plain('type: "function", ', "parameters", more);

it.each([
  [aiSdk(""), { strict: true }, aiSdk(", strict: true")],
  [
    aiSdk(""),
    { deferLoading: true },
    aiSdk(
      ", providerOptions: { anthropic: { deferLoading: true }, openai: { deferLoading: true } }",
    ),
  ],
  [
    aiSdk(", providerOptions: { anthropic: { deferLoading: true } }"),
    { deferLoading: false, cacheControl: MARK },
    aiSdk(
      ', providerOptions: { anthropic: { deferLoading: false, cacheControl: { type: "ephemeral" } } }',
    ),
  ],
  [
    anthropic(""),
    { strict: true, deferLoading: true },
    anthropic(", strict: true, defer_loading: true"),
  ],
  [anthropic(', cache_control: { type: "ephemeral" }'), { cacheControl: null }, anthropic("")],
  [responses(", strict: true"), { strict: false }, responses(", strict: false")],
])("writes into %s the options %j", async (before, fields, after) => {
  expect(await patch(before, options(fields))).toBe(after);
});

it("writes into a document, under its provider's keys", async () => {
  const before = "- name: a # first\n  input_schema: { type: object }\n  strict: false\n";
  expect(
    await patch({ "tools.yaml": before }, options({ strict: true, cacheControl: MARK })),
  ).toEqual([
    '- name: a # first\n  cache_control: {"type": "ephemeral"}\n  input_schema: { type: object }\n  strict: true\n',
  ]);
});

it.each([
  [responses(""), { cacheControl: MARK }, "a cache mark"],
  [
    { "tools.json": '[{"name":"a","inputSchema":{"type":"object"}}]' },
    { strict: true },
    "strict mode",
  ],
])("refuses an option that %j has no field for", async (files, fields, what) => {
  await expect(patch(files, options(fields))).rejects.toThrow(`has no field for ${what}.`);
});

it("keeps the options of tools that are merged in a document", async () => {
  const input_schema = { type: "object", properties: { n: { type: "number" } } };
  const tools = ["a", "b"].map((name) => ({
    name,
    input_schema,
    strict: true,
    input_examples: [{ n: 1 }],
  }));
  const [text] = await patch({ "tools.json": JSON.stringify(tools) }, merged("ab", "a", "b"));
  expect(JSON.parse(text)).toMatchObject([
    { strict: true, input_examples: ["a", "b"].map((scope) => ({ scope, n: 1 })) },
  ]);
});

it("adds a later edit to an earlier one, and leaves the options that neither names", () => {
  const edits = [options({ strict: true }), options({ cacheControl: null })].reduce(withEdit, []);
  const tool = spec({ name: "a", deferLoading: true, cacheControl: MARK });
  expect(applyEdits([tool], edits).tools).toStrictEqual([
    spec({ name: "a", deferLoading: true, strict: true }),
  ]);
});
