import fc from "fast-check";
import { expect, test } from "vitest";
import { parseJsonOrThrow as json } from "@/lib/utils/json";
import { findSchemaError } from "./schema-error";
import { validate } from "./validate";

const messages = (schema, value) =>
  validate(json(schema), json(value)).map(({ message }) => message);

test.each([
  ['{"type":"integer","maximum":9223372036854775807}', "9223372036854775807"],
  ['{"type":"integer","maximum":9223372036854775807,"multipleOf":5}', "15"],
  ['{"type":"integer"}', "1e400"],
  ['{"type":"number","exclusiveMaximum":1}', "0.99999999999999999999"],
  ['{"uniqueItems":true,"minItems":2}', "[1234567890123456789,1234567890123456788]"],
  ['{"const":{"ids":[1234567890123456789,1]}}', '{"ids":[1234567890123456789.0,1]}'],
])("%s accepts %s", (schema, value) => {
  expect(findSchemaError(json(schema))).toBeUndefined();
  expect(messages(schema, value)).toEqual([]);
});

test.each([
  ['{"maximum":9223372036854775807}', "9223372036854775808", "be at most 9223372036854775807"],
  ['{"enum":[1234567890123456789,2]}', "1234567890123456788", "be 1234567890123456789 or 2"],
  ['{"type":"integer"}', "12345678901234567890.5", "be an integer"],
  ['{"type":"object"}', "1e400", "be an object"],
  ['{"multipleOf":2}', "9007199254740993", "be a multiple of 2"],
  ['{"$ref":"#/$defs/a","$defs":{"a":{"minimum":7}}}', "-1e400", "be at least 7"],
])("%s refuses %s", (schema, value, expected) => {
  expect(messages(schema, value)).toEqual([`The value must ${expected}, but got ${value}.`]);
});

test("the verdict on numbers that round to the same double is that of BigInt arithmetic", () => {
  const near = fc.bigInt({ min: 2n ** 62n - 9n, max: 2n ** 62n + 9n });
  fc.assert(
    fc.property(near, near, near, fc.bigInt({ min: 1n, max: 4n }), (low, high, value, step) => {
      const schema = `{"minimum":${low},"exclusiveMaximum":${high},"multipleOf":${step}}`;
      const isValid = value >= low && value < high && value % step === 0n;
      expect(messages(schema, String(value)).length === 0).toBe(isValid);
    }),
    { seed: 1, numRuns: 300 },
  );
});
