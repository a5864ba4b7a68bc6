import fc from "fast-check";

const digits = fc.bigInt({ min: -(10n ** 30n), max: 10n ** 30n });

const number = fc.oneof(
  fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => JSON.stringify(value)),
  digits.map(String),
  digits.map((whole) => `${whole}.00000000000000000001`),
  fc.constantFrom("9007199254740993", "-9223372036854775808", "1e400", "-2.5E-400"),
);

const string = fc
  .oneof(
    fc.string({ unit: "binary", maxLength: 8 }),
    fc.constantFrom("__proto__", "constructor", "toJSON", "isLosslessNumber", "a\u0000b", "\ud800"),
    fc.constantFrom("$exactNumber", "$$exactNumber", '{"$exactNumber":"1"}', "1234567890123456789"),
  )
  .map((text) => JSON.stringify(text));

/** Any JSON value as compact text, rich in what a careless parser changes. */
export const jsonText: fc.Arbitrary<string> = fc.letrec<{ value: string }>((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(number, number, string, fc.constantFrom("true", "false", "null")),
    fc.array(tie("value"), { maxLength: 4 }).map((items) => `[${items.join(",")}]`),
    fc
      .uniqueArray(
        // JavaScript lists keys that are array indexes first, which changes no value.
        fc.tuple(
          string.filter((key) => !/^"\d{1,10}"$/.test(key)),
          tie("value"),
        ),
        { maxLength: 4, selector: ([key]) => key },
      )
      .map((entries) => `{${entries.map((entry) => entry.join(":")).join(",")}}`),
  ),
})).value;
