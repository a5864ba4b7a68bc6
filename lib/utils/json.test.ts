import fc from "fast-check";
import { expect, test } from "vitest";
import { jsonText } from "@/test-support/json-text";
import {
  canonicalJson,
  isExactNumber,
  isObject,
  numberFrom,
  parseJsonOrThrow,
  stringifyJson,
} from "./json";

test("any JSON text is written as it was read, also after a structured clone", () => {
  fc.assert(
    fc.property(jsonText, (text) => {
      expect(stringifyJson(structuredClone(parseJsonOrThrow(text)))).toBe(text);
      expect(stringifyJson(parseJsonOrThrow(stringifyJson(parseJsonOrThrow(text), 2)))).toBe(text);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test("a value that JavaScript made stays made of ordinary numbers", () => {
  fc.assert(
    fc.property(fc.json(), (text) => {
      expect(parseJsonOrThrow(text)).toEqual(JSON.parse(text));
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test.each(["9007199254740993", "-1234567890123456789", "0.1000000000000000001", "1e400", "1E-400"])(
  "%s is a number and no object",
  (text) => {
    expect(isExactNumber(parseJsonOrThrow(text))).toBe(true);
    expect(isObject(parseJsonOrThrow(text))).toBe(false);
  },
);

test("no spelling of a number is taken for a double that it is not", () => {
  const spelling = fc.stringMatching(/^-?(0|[1-9]\d{0,18})(\.\d{1,19})?([eE][+-]?\d{1,4})?$/);
  fc.assert(
    fc.property(spelling, fc.constantFrom("", " ", "\n  "), (digits, space) => {
      expect(parseJsonOrThrow(space + digits)).toEqual(numberFrom(digits));
      expect(parseJsonOrThrow(`{"a":${space}${digits}}`)).toEqual({ a: numberFrom(digits) });
    }),
    { seed: 1, numRuns: 3000 },
  );
});

test("numbers are equal by value, to the last digit", () => {
  const key = (text) => canonicalJson(parseJsonOrThrow(text));
  expect(key("[1e400, 1000000000000000000000]")).toBe(key("[10e399, 1e21]"));
  expect(key("1234567890123456789")).toBe(key("1234567890123456789.0"));
  expect(key("1234567890123456789")).not.toBe(key("1234567890123456788"));
});
