import { describe, expect, it } from "vitest";
import { toolWith } from "@/test-support/schema-data";
import { applyEdits, withEdit } from "./edits";
import { parametersOf } from "./parameters";
import { validate } from "./validate";

const text = { type: "string" };
const tide = toolWith(
  {
    type: "object",
    properties: { port: text, legs: { type: "array", items: { $ref: "#/$defs/leg" } } },
    required: ["port", "legs"],
    $defs: { leg: { properties: { to: { ...text, description: "To" } } } },
  },
  "tide",
  "Tides",
);
const wind = toolWith(
  { type: "object", properties: { port: text }, required: ["port"] },
  "wind",
  "Wind",
);
const clock = toolWith({ type: "object" }, "clock");
const tools = [tide, clock, wind];
const describeTide = (was, text) => ({ kind: "describe", toolId: "tide", was, text });
const merge = {
  kind: "merge",
  name: "forecast",
  description: "Forecasts",
  parameter: "scope",
  branches: [
    { value: "tide", toolId: "tide" },
    { value: "wind", toolId: "wind" },
  ],
};

describe("applyEdits", () => {
  it("describes, renames and disables by id, and changes no input", () => {
    const before = structuredClone(tools);
    const result = applyEdits(tools, [
      { kind: "disable", toolId: "wind" },
      { kind: "rename", toolId: "tide", name: "wind" },
      describeTide("Tides", "High water"),
      {
        kind: "describe-parameter",
        toolId: "tide",
        path: ["legs", "to"],
        was: "To",
        text: "Next port",
      },
    ]);
    expect(result.conflicts).toEqual([]);
    expect(result.tools).toMatchObject([
      { id: "tide", name: "wind", description: "High water" },
      clock,
    ]);
    expect(parametersOf(result.tools[0].inputSchema).at(-1).description).toBe("Next port");
    expect(tools).toEqual(before);
  });

  it.each([
    [describeTide("Old words", "New"), "has changed in the source"],
    [{ kind: "disable", toolId: "gone" }, "no tool `gone`"],
    [{ kind: "rename", toolId: "tide", name: "wind" }, "already named"],
    [
      { kind: "describe-parameter", toolId: "tide", path: ["x"], was: "", text: "X" },
      "no parameter `x`",
    ],
    [{ ...merge, parameter: "port" }, "already has a parameter"],
    [{ ...merge, name: "clock" }, "already named"],
  ])("skips and reports %j", (edit, cause) => {
    expect(applyEdits(tools, [edit])).toEqual({
      tools,
      conflicts: [{ edit, message: expect.stringContaining(cause) }],
    });
  });

  it("merges tools in the first one's place, with their references intact", () => {
    const [merged, ...rest] = applyEdits(tools, [merge]).tools;
    expect(rest).toEqual([clock]);
    expect(merged.id).toBe("forecast");
    expect(merged.merged.branches.map(({ tool }) => tool)).toEqual([tide, wind]);
    expect(merged.inputSchema.required).toEqual(["scope", "port"]);
    expect(merged.inputSchema.properties.legs.description).toBe('Only when scope is "tide".');
    const issues = validate(merged.inputSchema, { scope: "tide", port: "Cork", legs: [{ to: 1 }] });
    expect(issues.map(({ path }) => path)).toEqual(["legs[0].to"]);
  });

  it("still merges after one of the tools is described", () => {
    const edits = [merge, describeTide("Tides", "High water")];
    const {
      tools: [merged],
      conflicts,
    } = applyEdits(tools, edits);
    expect(conflicts).toEqual([]);
    expect(merged.merged.branches[0].tool.description).toBe("High water");
  });
});

describe("withEdit", () => {
  const first = [describeTide("Tides", "A")];

  it("replaces an earlier edit, keeping what that replaced", () => {
    expect(withEdit(first, describeTide("A", "B"))).toEqual([describeTide("Tides", "B")]);
  });

  it("drops an edit that goes back to the source", () => {
    expect(withEdit(first, describeTide("A", "Tides"))).toEqual([]);
    expect(withEdit([], { kind: "rename", toolId: "tide", name: "tide" })).toEqual([]);
  });
});
