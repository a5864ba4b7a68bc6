import { expect, it } from "vitest";
import { newProject } from "@/lib/domain/new-project";
import { withPatchApplied } from "./follow-edits";

const describe = (toolId) => ({ kind: "describe", toolId, was: "", text: "Tides" });
const sources = [{ kind: "files", id: "main", files: [{ path: "tools.ts", text: "patched" }] }];
const projectWith = (edits, rest = {}) =>
  newProject({
    name: "Harbour",
    variants: [
      { id: "draft", name: "Draft", edits },
      { id: "other", name: "Other", edits: [describe("getTide")] },
    ],
    ...rest,
  });

it("takes the sources and clears the edits, but for those in conflict", () => {
  const after = withPatchApplied(projectWith([describe("a"), describe("gone")]), sources, [
    describe("gone"),
  ]);
  expect(after.sources).toBe(sources);
  expect(after.variants.map(({ edits }) => edits)).toEqual([
    [describe("gone")],
    [describe("getTide")],
  ]);
});

it("lets settings, cases and other variants follow a rename", () => {
  const before = projectWith([{ kind: "rename", toolId: "getTide", name: "get_tide" }], {
    toolSettings: { getTide: { needsApproval: true }, get_wind: { fallback: { tool: "getTide" } } },
    lintOff: [{ rule: "name-generic", toolId: "getTide" }, { rule: "token-budget" }],
    faults: [{ kind: "timeout", rate: 1, toolId: "getTide" }],
    model: { provider: "openai", id: "m", toolChoice: { toolId: "getTide" } },
    cases: [
      { id: "1", prompt: "Tide?", expect: [{ tool: "getTide" }] },
      { id: "2", prompt: "Wind?", expect: [{ tool: "get_wind" }], allowed: ["getTide"] },
      { id: "3", prompt: "Thanks", expect: [], forbidden: ["getTide"] },
    ],
  });
  const [draft, other] = before.variants;
  const expected = JSON.stringify({
    ...before,
    sources,
    variants: [{ ...draft, edits: [] }, other],
  });
  expect(withPatchApplied(before, sources, [])).toEqual(
    JSON.parse(expected.replaceAll("getTide", "get_tide")),
  );
});

it("keeps a merged branch's need for approval, and points its cases at the scope", () => {
  const branches = [
    { value: "a", toolId: "drop_a" },
    { value: "b", toolId: "drop_b" },
  ];
  const before = projectWith(
    [{ kind: "merge", name: "drop", description: "", parameter: "scope", branches }],
    {
      toolSettings: { drop_a: { needsApproval: true }, drop_b: { effect: "read", cacheMs: 5 } },
      cases: [{ id: "1", prompt: "Drop b", expect: [{ tool: "drop_b" }], forbidden: ["drop_a"] }],
    },
  );
  const after = withPatchApplied(before, sources, []);
  expect(after.toolSettings).toEqual({ drop: { needsApproval: true } });
  expect(after.cases[0].expect).toEqual([{ tool: "drop", arguments: { scope: "b" } }]);
  expect(after.cases[0].forbidden).toEqual([]);
});

it("leaves a case that has tools of its own", () => {
  const tools = [{ name: "getTide", description: "", inputSchema: {} }];
  const cases = [{ id: "1", prompt: "Tide?", tools, expect: [{ tool: "getTide" }] }];
  const before = projectWith([{ kind: "rename", toolId: "getTide", name: "get_tide" }], { cases });
  expect(withPatchApplied(before, sources, []).cases).toEqual(cases);
});
