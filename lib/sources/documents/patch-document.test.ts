import fc from "fast-check";
import { expect, it } from "vitest";
import { stringify } from "yaml";
import { applyEdits } from "@/lib/schema/edits";
import { patchDocument } from "./patch-document";
import { readDocument } from "./read-document";

const EDITS = [
  { kind: "describe", toolId: "tide", was: "Tides", text: "High water: when" },
  { kind: "describe-parameter", toolId: "tide", path: ["port"], was: "", text: "A port" },
  { kind: "rename", toolId: "tide", name: "get_tide" },
  { kind: "disable", toolId: "wind" },
];

it.each(["\n", "\r\n"])("changes only what was edited in JSON with comments (%j)", (newLine) => {
  const text = `// Harbour
[
\t{
\t\t"name": "tide", // old
\t\t"description": "Tides",
\t\t"parameters": { "properties": { "port": {
\t\t\t"type": "string" // any
\t\t} } }
\t},
\t{ "name": "wind" }
]
`.replaceAll("\n", newLine);
  expect(patchDocument({ path: "a.json", text }, EDITS)).toBe(
    `// Harbour
[
\t{
\t\t"name": "get_tide", // old
\t\t"description": "High water: when",
\t\t"parameters": { "properties": { "port": {
\t\t\t"type": "string", // any
\t\t\t"description": "A port"
\t\t} } }
\t}
]
`.replaceAll("\n", newLine),
  );
});

it("changes only what was edited in YAML", () => {
  const text = `# Harbour
tools:
    - name: wind
      description: Wind
    - name: tide   # old
      description: >-
          Tides
      parameters:
          properties:
              port:
                  type: string # any
`;
  expect(patchDocument({ path: "a.yaml", text }, EDITS)).toBe(`# Harbour
tools:
    - name: get_tide   # old
      description: "High water: when"
      parameters:
          properties:
              port:
                  type: string # any
                  description: A port
`);
});

it("tells two tools of one name apart", () => {
  const file = { path: "a.json", text: '[{"name": "a"}, {"name": "a"}]' };
  const edit = { kind: "rename", toolId: readDocument(file, "s").tools[1].id, name: "b" };
  expect(patchDocument(file, [edit])).toBe('[{"name": "a"}, {"name": "b"}]');
});

it("refuses to edit what a YAML alias stands for", () => {
  const text =
    "shared: &p { properties: { port: { type: string } } }\ntools:\n- name: tide\n  parameters: *p\n";
  expect(() => patchDocument({ path: "a.yaml", text }, [EDITS[1]])).toThrow("not written out");
});

it("reads back as the edited tools, in any layout", () => {
  const parameters = () => ({
    type: "object",
    properties: { p: { description: "P", type: "string" }, q: {} },
  });
  const list = [
    { name: "a", parameters: parameters() },
    { type: "function", function: { name: "b", description: "B", parameters: parameters() } },
    { inputSchema: parameters(), name: "c" },
  ];
  const layouts = [
    JSON.stringify(list),
    JSON.stringify({ tools: list }, null, 2),
    list.map((tool) => JSON.stringify(tool)).join("\n"),
    stringify(list),
    stringify({ tools: list }, { indentSeq: false }).replaceAll("\n", "\r\n"),
    `\uFEFF${stringify({ tools: list })}`,
    `tools: ${stringify(list, { collectionStyle: "flow" }).replaceAll("\n", "\n  ")}`,
    list.map((tool) => stringify(tool)).join("---\n"),
  ];
  const words = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.constantFrom("", "true", "a: b # c", "x\ny", "- 1"),
  );
  const editsOf = (text) => [
    { kind: "describe", toolId: "a", was: "", text },
    { kind: "describe", toolId: "b", was: "B", text },
    { kind: "describe", toolId: "c", was: "", text },
    { kind: "describe-parameter", toolId: "a", path: ["p"], was: "P", text },
    { kind: "describe-parameter", toolId: "c", path: ["q"], was: "", text },
    { kind: "rename", toolId: "b", name: "renamed" },
    ...["a", "b", "c"].map((toolId) => ({ kind: "disable", toolId })),
    {
      kind: "merge",
      name: "ac",
      description: text,
      parameter: "scope",
      branches: ["a", "c"].map((id) => ({ value: id, toolId: id })),
    },
  ];
  const essence = (tools) =>
    tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
  fc.assert(
    fc.property(
      fc.constantFrom(...layouts),
      words.chain((text) => fc.subarray(editsOf(text))),
      (text, edits) => {
        const file = { path: "tools", text };
        const patched = readDocument({ ...file, text: patchDocument(file, edits) }, "s");
        expect(patched.problems).toEqual([]);
        expect(essence(patched.tools)).toEqual(
          essence(applyEdits(readDocument(file, "s").tools, edits).tools),
        );
      },
    ),
    { seed: 1, numRuns: 400 },
  );
});
