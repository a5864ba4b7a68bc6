import fc from "fast-check";
import type { JsonObject } from "@/lib/domain/json";

const LEAVES: JsonObject[] = [
  { type: "string" },
  { type: "string", minLength: 20, maxLength: 30 },
  { type: "string", pattern: "^[A-Z]{3}-\\d+$" },
  { type: "string", enum: ["In", "out", "10"] },
  { type: ["string", "number"] },
  { type: "integer", exclusiveMinimum: 200, multipleOf: 7 },
  { type: "number", minimum: -1, exclusiveMaximum: 0 },
  { type: "boolean" },
  { const: "fixed" },
];

const { object } = fc.letrec<{ node: JsonObject; object: JsonObject }>((tie) => ({
  node: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(...LEAVES),
    tie("object"),
    tie("node").map((items) => ({ type: "array", items })),
    tie("node").map((inner) => ({ anyOf: [inner, { type: "null" }] })),
    tie("node").map((inner) => ({ allOf: [inner], description: "Wrapped" })),
    fc.constant({ $ref: "#/$defs/shared" }),
  ),
  object: fc
    .tuple(
      fc.dictionary(fc.constantFrom("a", "b", "first name", "constructor"), tie("node"), {
        minKeys: 1,
        noNullPrototype: true,
      }),
      fc.nat(2),
    )
    .map(([properties, count]) => ({
      type: "object",
      properties,
      required: Object.keys(properties).slice(0, count),
    })),
}));

/** Input schemas of the kinds that tools really have. Each can be satisfied. */
export const arbitrarySchema: fc.Arbitrary<JsonObject> = object.map((root) => ({
  ...root,
  $defs: { shared: { type: "object", properties: { id: { type: "integer" } } } },
}));
