import fc from "fast-check";
import { expect, it } from "vitest";
import { z } from "zod";
import { matchesPattern } from "./pattern";

const noBudget = () => {};
/** An alternative that never matches and is too risky to run natively. */
const withoutNative = (source) => `${source}|[](?:(?:x{99}|y){99})+`;

it("agrees with the native engine on random patterns", () => {
  const { pattern } = fc.letrec((tie) => ({
    atom: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom("a", "b", ".", "[^a]", "\\w", "\\s", "😀"),
      tie("pattern").map((inner) => `(${inner})`),
    ),
    term: fc.oneof(
      { maxDepth: 3 },
      fc
        .tuple(tie("atom"), fc.constantFrom("", "*", "+", "?", "{2}", "{1,2}?"))
        .map((parts) => parts.join("")),
      fc.constantFrom("^", "$", "\\b"),
      fc
        .tuple(fc.constantFrom("=", "!", "<=", "<!"), tie("atom"))
        .map(([kind, inner]) => `(?${kind}${inner})`),
    ),
    pattern: fc
      .array(fc.array(tie("term"), { maxLength: 3 }), { minLength: 1, maxLength: 2 })
      .map((options) => options.map((terms) => terms.join("")).join("|")),
  }));
  const text = fc.string({ unit: fc.constantFrom("a", "b", " ", "é"), maxLength: 6 });
  fc.assert(
    fc.property(pattern, text, (source, sample) => {
      expect(matchesPattern(withoutNative(source), sample, noBudget)).toBe(
        new RegExp(source, "u").test(sample),
      );
    }),
    { seed: 1, numRuns: 1_000 },
  );
});

it.each([
  "ada@example.com",
  ".ada@example.com",
  "a..b@example.com",
  "ada@example",
  "a.b+c@x.co.uk",
])("judges %s as Zod's e-mail pattern does", (address) => {
  const { pattern } = z.toJSONSchema(z.email());
  expect(matchesPattern(pattern, address, noBudget)).toBe(z.email().safeParse(address).success);
});

it("takes escapes that Unicode mode refuses, and harmless back-references", () => {
  expect(matchesPattern("^\\d+\\-\\_$", "12-_", noBudget)).toBe(true);
  expect(matchesPattern("^(['\"]).*\\1$", "'quoted\"", noBudget)).toBe(false);
});
