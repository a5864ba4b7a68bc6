import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { readCasesFile } from "@/lib/cli/input/read-cases";
import { readSources } from "@/lib/cli/input/read-tools";
import { patchDocument } from "@/lib/sources/documents/patch-document";
import { readDocument } from "@/lib/sources/documents/read-document";
import { tempFolder } from "@/test-support/temp-folder";
import { readCases } from "../read-cases";

const tool = (name) => ({
  type: "function",
  function: { name, parameters: { type: "object", properties: { id: {}, note: {} } } },
});
const TOOLS = [tool("get_order"), tool("refund")];
const providers = [{ id: "openai:chat:gpt-5-mini", config: { tools: TOOLS } }];
const configOf = (fields) => ({
  path: "promptfooconfig.yaml",
  text: stringify({ prompts: ["Order {{ id }}?"], providers, ...fields }),
});
const read = (assert, fields = {}) =>
  readCases([configOf({ tests: [{ vars: { id: 7 }, assert }], ...fields })]);
const js = (value) => ({ type: "javascript", value });
const calling = (name, given) => ({ tool: name, ...(given && { arguments: given }) });

test.each([
  [
    [{ type: "tool-call-f1", value: "get_order, refund" }],
    [calling("get_order"), calling("refund")],
  ],
  [[{ type: "contains", value: '"refund"' }, { type: "is-json" }], [calling("refund")]],
  [[{ type: "finish-reason", value: "stop" }], []],
  [
    [
      js("output[0].function.name === 'refund'"),
      js("JSON.parse(output[0].function.arguments).id === {{id}}"),
    ],
    [calling("refund", { id: 7 })],
  ],
  [
    [
      { type: "equals", value: "refund", transform: "output[0].functionCall.name" },
      { type: "icontains", value: "late", transform: "output[0].functionCall.args.note" },
    ],
    [calling("refund", { note: { $contains: "late" } })],
  ],
  [
    [
      { type: "tool-call-f1", value: ["refund"] },
      js(`const calls = output.tool_calls ?? [];
          return calls.some((c) => c.name === "refund" && /^A/.test(c.input?.id) && c.input.note === undefined);`),
    ],
    [calling("refund", { id: { $matches: "^A" }, note: { $absent: true } })],
  ],
  [
    [1, 2].map((id) => js(`output.some((c) => c.name == "refund" && c.args.id == ${id})`)),
    [calling("refund", { id: 1 }), calling("refund", { id: 2 })],
  ],
])("%j", (assert, expected) => {
  const { cases, warnings } = read(assert);
  expect(cases).toEqual([{ id: "case-1", prompt: "Order 7?", expect: expected, firstStep: true }]);
  expect(warnings).toEqual([]);
});

test("a trajectory is a whole run, with its order, arguments and answer", () => {
  const { cases, warnings } = read([
    { type: "trajectory:tool-args-match", value: { name: "refund", args: { id: "{{ id }}" } } },
    { type: "trajectory:tool-sequence", value: { steps: ["get_order", "refund"] } },
    { type: "not-trajectory:tool-used", value: "cancel" },
    { type: "icontains", value: "refunded" },
    { type: "llm-rubric", value: "Names order {{id}}" },
  ]);
  expect(cases[0]).toEqual({
    id: "case-1",
    prompt: "Order 7?",
    expect: [calling("get_order"), calling("refund", { id: "7" })],
    ordered: true,
    forbidden: ["cancel"],
    answer: ["refunded"],
    rubric: "Names order 7",
  });
  expect(warnings).toEqual([expect.stringContaining("promptfoo would let it pass")]);
});

test.each([
  js("output[0].name !== 'get_order'"),
  js("output[0].args.id === 1 || output[0].args.id === 2"),
  js("!output.some((c) => c.name === 'get_order')"),
  js("output[0].args.id.length === 3"),
  js("if (output[0].args.id === 1) return false;\nreturn output[0].args.id === 2"),
  js("file://check.js"),
  { type: "not-equals", value: 1, transform: "output[0].args.id" },
  { type: "equals", value: "A", transform: "output[0].args.id.toUpperCase()" },
  { type: "similar", value: "Seven", transform: "output[0].args.id" },
  { type: "llm-rubric", value: "Is polite" },
  { type: "assert-set", threshold: 0.5, assert: [{ type: "contains", value: "get_order" }] },
])("%j is named, and not taken for something else", (assertion) => {
  const { cases, warnings } = read([{ type: "tool-call-f1", value: ["refund"] }, assertion]);
  expect(cases).toMatchObject([{ expect: [calling("refund")] }]);
  expect(cases[0].expect[0].arguments).toBeUndefined();
  expect(warnings).toEqual([expect.stringContaining(`Left out the check "${assertion.type}"`)]);
});

test("a test that names no tool is never taken to expect none", () => {
  expect(() => read([{ type: "is-valid-openai-tools-call" }])).toThrow(
    /no cases.*do not say which tool should be called \(promptfooconfig.yaml:\d+\)/,
  );
  expect(() =>
    read([{ type: "tool-call-f1", value: "refund" }], { prompts: ["{% if a %}"] }),
  ).toThrow(/more than variables/);
});

test("a configuration leads to its files of tools, prompts and tests", async () => {
  const config = configOf({
    prompts: ["file://chat.json", "Other"],
    providers: [{ id: "openai:gpt-5-mini", config: { tools: "file://tools.yaml" } }],
    defaultTest: { vars: { shop: "Acme" } },
    tests: ["file://tests/*.yaml", "file://more.csv", "file://make.py:tests"],
  });
  const folder = tempFolder();
  mkdirSync(join(folder, "tests"));
  const files = {
    [config.path]: config.text,
    "tools.yaml": stringify(TOOLS),
    "chat.json":
      '[{"role": "system", "content": "{{shop}}"}, {"role": "user", "content": {{q | dump}}}]',
    "tests/a.yaml": stringify([
      {
        vars: { q: ['Refund "it"', "Money back"] },
        assert: [{ type: "contains", value: "refund" }],
      },
    ]),
    "more.csv": 'q,__expected\r\nWhere is it?,"tool-call-f1: get_order"\r\n',
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  const path = join(folder, config.path);
  const { cases, warnings } = await readCasesFile({ cases: path });
  expect(cases.map(({ system, prompt, expect }) => [system, prompt, expect[0].tool])).toEqual([
    ["Acme", 'Refund "it"', "refund"],
    ["Acme", "Money back", "refund"],
    ["Acme", "Where is it?", "get_order"],
  ]);
  expect(warnings.join()).toMatch(/Only the first prompt.*tests that code/);
  const [{ source }] = await readSources(path);
  expect(source.files.map((file) => file.path)).toEqual([config.path, "tools.yaml"]);
  expect(() => readCases([config])).toThrow(/needs chat.json/);
});

test("the first provider's tools are read and patched in place, and other tools are named", () => {
  const other = { id: "anthropic:claude", config: { tools: [tool("cancel")] } };
  const file = configOf({ providers: ["echo", ...providers, other] });
  const { tools, problems } = readDocument(file, "");
  expect(tools.map(({ id }) => id)).toEqual(["get_order", "refund"]);
  expect(problems).toMatchObject([{ severity: "warning", message: /first provider/ }]);
  const text = patchDocument(file, [
    { kind: "describe", toolId: "refund", was: "", text: "Pays back." },
  ]);
  expect(readDocument({ ...file, text }, "").tools[1].description).toBe("Pays back.");
});
