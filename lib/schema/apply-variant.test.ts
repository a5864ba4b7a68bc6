import { describe, expect, it } from "vitest";
import { HARDENED } from "@/lib/domain/guard-presets";
import { constrained } from "@/test-support/patch";
import { toolWith } from "@/test-support/schema-data";
import { applyVariant } from "./apply-variant";
import { describeEdit, riskOf } from "./edit-text";
import { applyEdits, withEdit } from "./edits";
import { validate } from "./validate";

const text = { type: "string" };
const tide = toolWith(
  {
    type: "object",
    properties: {
      port: { $ref: "#/$defs/place" },
      home: { $ref: "#/$defs/place" },
      unit: { ...text, enum: ["m", "ft"], default: "m" },
      days: { type: "array", items: text },
      note: { anyOf: [text, { type: "null" }] },
      legs: { type: "array", items: { type: "object", properties: { n: { type: "integer" } } } },
    },
    required: ["port"],
    $defs: { place: text },
  },
  "tide",
);
const tools = [tide, toolWith({ type: "object" }, "clock"), toolWith({ type: "object" }, "wind")];
const change = (path, constraints) => constrained("tide", path, constraints);
const schemaAfter = (...edits) => applyEdits(tools, edits).tools[0].inputSchema;

describe("a parameter's constraints", () => {
  it("go on a list's items, keep null allowed, and leave a shared definition alone", () => {
    const schema = schemaAfter(
      change("days", { format: "date" }),
      change("note", { enum: ["a"] }),
      change("port", { pattern: "^B" }),
      change("legs.n", { required: true }),
    );
    const valid = {
      port: "Brest",
      home: "Cork",
      days: ["2026-01-02"],
      note: null,
      legs: [{ n: 1 }],
    };
    expect(validate(schema, valid)).toEqual([]);
    const invalid = { port: "Cork", days: ["soon"], note: "b", legs: [{}] };
    expect(validate(schema, invalid).map(({ path }) => path)).toEqual([
      "port",
      "days[0]",
      "note",
      "legs[0].n",
    ]);
  });

  it("never leave a parameter both required and with a default", () => {
    expect(schemaAfter(change("unit", { required: true }))).toMatchObject({
      required: ["port", "unit"],
    });
    expect(schemaAfter(change("unit", { required: true })).properties.unit.default).toBeUndefined();
    expect(schemaAfter(change("port", { default: "Brest" })).required).toBeUndefined();
  });

  it("combine into one edit that does what they do in turn", () => {
    const steps = [
      { required: true },
      { required: false },
      { default: "ft" },
      { enum: ["m", "ft", "yd"] },
      { remove: ["enum"] },
      { remove: ["default"] },
      { pattern: "." },
    ].map((one) => change("unit", one));
    for (const first of steps)
      for (const second of steps)
        for (const third of steps) {
          const combined = [first, second, third].reduce(withEdit, []);
          expect(combined).toHaveLength(1);
          expect(schemaAfter(...combined), JSON.stringify([first, second, third])).toEqual(
            schemaAfter(first, second, third),
          );
        }
  });

  it.each([
    ["unit", { default: "yd" }, 'The default of `unit`, "yd", is not among its allowed values.'],
    ["unit", { enum: ["ft"] }, 'The default of `unit`, "m", is not among its allowed values.'],
    ["legs.n", { enum: [1, "2"] }, '`legs.n` is of type integer, so it cannot be "2".'],
    ["legs.n", { pattern: "1" }, "Only text can have a pattern, and `legs.n` is not text."],
    ["port", { pattern: "(" }, "The pattern of `port` cannot be read."],
    ["gone", { required: true }, "`tide` has no parameter `gone` any more."],
  ])("of %s cannot be %j", (path, constraints, message) => {
    const result = applyEdits(tools, [change(path, constraints)]);
    expect(result.conflicts[0].message).toContain(message);
    expect(result.tools[0]).toBe(tide);
  });

  it.each([
    ["unit", { required: true }, "A call is now refused if `unit` is left out."],
    ["unit", { enum: ["m"] }, 'A call is now refused if `unit` is "ft".'],
    ["unit", { enum: ["m", "ft", "yd"] }, 'The handler may now get "yd" as `unit`.'],
    ["unit", { default: "ft" }, 'The handler must itself use "ft" when `unit` is left out.'],
    ["port", { required: false }, "The handler may now get no `port`."],
    ["days", { format: "date" }, "A call is now refused if `days` is not in the format date."],
    ["unit", { default: "m", enum: ["ft", "m"] }, undefined],
    ["port", { required: true }, undefined],
  ])("of %s as %j have their risk", (path, constraints, risk) => {
    expect(riskOf(change(path, constraints), tools)).toBe(risk);
  });

  it("have a title", () => {
    expect(describeEdit(change("unit", { required: true, remove: ["enum"] }))).toBe(
      "Change `tide.unit`: required, no enum",
    );
  });
});

describe("a variant", () => {
  const agent = {
    tools,
    system: "Be kind.",
    model: { provider: "openai", id: "x" },
    guards: HARDENED,
  };

  it("changes the order, examples, prompt, strict mode and shortlist", () => {
    const questions = { tide: ["When is high water?"] };
    const edited = applyVariant(agent, [
      { kind: "order", toolIds: ["wind", "removed"] },
      { kind: "examples", toolId: "tide", examples: [{ port: "Brest" }] },
      { kind: "system", was: "Be kind.", text: "Be brief." },
      { kind: "strict" },
      { kind: "shortlist", count: 2, questions },
    ]);
    expect(edited).toMatchObject({
      tools: [{ id: "wind" }, { id: "tide", inputExamples: [{ port: "Brest" }] }, { id: "clock" }],
      system: "Be brief.",
      model: { strict: true },
      guards: { shortlist: { on: true, tools: 2, questions } },
      conflicts: [],
    });
  });

  it("does not replace a prompt that has changed since", () => {
    const edited = applyVariant(agent, [{ kind: "system", was: "Be rude.", text: "Be brief." }]);
    expect(edited.system).toBe("Be kind.");
    expect(edited.conflicts).toHaveLength(1);
  });
});
