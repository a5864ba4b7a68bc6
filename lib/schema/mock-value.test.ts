import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { seededRandom } from "@/lib/utils/random";
import { arbitrarySchema } from "@/test-support/arbitrary-schema";
import { noDatasets } from "@/test-support/datasets";
import { catalogues } from "@/test-support/schema-data";
import { mockValue } from "./mock-value";
import { validate } from "./validate";

it("is valid, and the same for the same seed", () => {
  fc.assert(
    fc.property(arbitrarySchema, fc.nat(), (schema, seed) => {
      const value = mockValue(schema, seededRandom(seed));
      expect(validate(schema, value)).toEqual([]);
      expect(mockValue(schema, seededRandom(seed))).toEqual(value);
    }),
    { seed: 1, numRuns: 200 },
  );
});

it("passes the Zod schema that it was converted from", () => {
  const Order = z.object({
    id: z.uuid(),
    email: z.email(),
    site: z.url(),
    at: z.iso.datetime(),
    count: z.int(),
    share: z.number().gt(0).lt(0.001),
    position: z.tuple([z.number(), z.string()]),
    depths: z.record(z.string(), z.number()),
    get parts() {
      return z.array(Order);
    },
  });
  for (let seed = 0; seed < 10; seed += 1) {
    expect(
      Order.safeParse(mockValue(z.toJSONSchema(Order), seededRandom(seed))).error,
    ).toBeUndefined();
  }
});

it("goes by a field's name", () => {
  const text = { type: "string" };
  expect(
    mockValue({ properties: { contactEmail: text, created_at: text } }, seededRandom(1)),
  ).toEqual({
    contactEmail: expect.stringMatching(/^\w+@example\.com$/),
    created_at: expect.stringMatching(/^\d{4}-\d\d-\d\dT/),
  });
});

it.each([
  { properties: { a: { $ref: "#" }, b: { $ref: "#" } }, required: ["a", "b"] },
  { type: "array", minItems: 1e9, items: { type: "string", minLength: 1e9 } },
  { type: "array", minItems: 1e9, uniqueItems: true, items: { type: "boolean" } },
  { type: "object", minProperties: 1e9 },
  { type: "string", pattern: "^(a{99999}){99999}$" },
])("ends, with a value of modest size, for %j", (schema) => {
  expect(JSON.stringify(mockValue(schema, seededRandom(1))).length).toBeLessThan(1_000_000);
});

describe.skipIf(noDatasets)("on public data", () => {
  it("is valid for every catalogue tool", () => {
    for (const { inputSchema } of [...catalogues().values()].flat()) {
      expect(validate(inputSchema, mockValue(inputSchema, seededRandom(1)))).toEqual([]);
    }
  });
});
