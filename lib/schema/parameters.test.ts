import { expect, it } from "vitest";
import { parametersOf } from "./parameters";

const rows = (schema) =>
  parametersOf(schema).map(
    ({ path, type, required }) => `${path.join(".")}${required ? "" : "?"}: ${type}`,
  );

it("lists nested parameters through arrays, unions and references", () => {
  const schema = {
    properties: {
      legs: { type: "array", items: { $ref: "#/$defs/leg" } },
      note: { anyOf: [{ type: "string", description: "Free text" }, { type: "null" }] },
    },
    required: ["legs"],
    $defs: {
      leg: {
        properties: { port: { enum: ["Cork"] }, next: { $ref: "#/$defs/leg" } },
        required: ["port"],
      },
    },
  };
  expect(rows(schema)).toEqual([
    "legs: object[]",
    "legs.port: string",
    "legs.next?: object",
    "note?: string | null",
  ]);
  expect(parametersOf(schema).at(-1).description).toBe("Free text");
});

it("requires only what every branch of a union requires", () => {
  const branch = (op, more = {}) => ({
    properties: { op: { const: op }, ...more },
    required: ["op", ...Object.keys(more)],
  });
  expect(rows({ oneOf: [branch("in"), branch("out", { berth: { type: "number" } })] })).toEqual([
    "op: string",
    "berth?: number",
  ]);
});

it("lists a definition's fields under each use, also inside a sibling", () => {
  const address = { $ref: "#/$defs/address" };
  const schema = {
    properties: { home: address, firm: { properties: { office: address } } },
    $defs: { address: { properties: { city: { type: "string" } } } },
  };
  expect(rows(schema)).toContain("firm.office.city?: string");
});
