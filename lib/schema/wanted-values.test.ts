import { expect, test } from "vitest";
import { wrongValue } from "@/lib/experiments/grading/match-arguments";
import { parseJson } from "@/lib/utils/json";
import { holds, matcherProblem, unknownArgument } from "./wanted-values";

const LEFT_OUT = undefined;

test.each([
  [
    { $contains: "oslo" },
    ["Oslo, Norway", ["Bergen", "OSLO"]],
    ["Osl", LEFT_OUT, null, { a: "oslo" }],
  ],
  [{ $matches: "^A-\\d+$" }, ["A-17"], ["a-17", "A-17 ", LEFT_OUT]],
  [{ $matches: "789$" }, [parseJson("1234567890123456789"), 789], [true]],
  [{ $oneOf: [1, "two", { $contains: "3" }] }, [1, "two", "a3"], ["1", "Two", LEFT_OUT]],
  [{ $oneOf: [null, { $absent: true }] }, [null, LEFT_OUT], [0]],
  [{ $absent: true }, [LEFT_OUT], [null, "", false]],
  [{ $absent: false }, [null, 0], [LEFT_OUT]],
  [{ to: [{ $contains: "@" }] }, [{ to: ["a@b"] }], [{ to: ["a@b", "c@d"] }, LEFT_OUT]],
  [{ status: { $absent: true } }, [{ page: 1 }, LEFT_OUT], [{ status: 1 }, "text"]],
  [{ $gt: 5 }, [{ $gt: 5 }], [6]],
])("%j", (wanted, right, wrong) => {
  expect(matcherProblem({ value: wanted })).toBeUndefined();
  expect(right.filter((given) => !holds(wanted, given))).toEqual([]);
  expect(wrong.filter((given) => holds(wanted, given))).toEqual([]);
});

test("a default stands for a value that is left out, but does not make it given", () => {
  expect(holds({ $oneOf: ["c", "f"] }, LEFT_OUT, "c")).toBe(true);
  expect(holds({ $absent: true }, LEFT_OUT, "c")).toBe(true);
  expect(holds({ $absent: false }, LEFT_OUT, "c")).toBe(false);
});

test("a pattern that would backtrack for ever gets its answer, and one that cannot be checked fails", () => {
  const given = { q: `${"a".repeat(5_000)}!` };
  const said = ($matches) => wrongValue({ tool: "t", arguments: { q: { $matches } } }, given, {});
  expect(said("^(a+)+$")).toMatch(/should be text that matches|could not be checked/);
  expect(said("^(a+)+\\1$")).toMatch(/could not be checked/);
});

test.each([
  [{ q: { $matches: "(" } }, /"q", "\$matches" takes a regular expression/],
  [{ q: { $oneOf: [] } }, /takes a list/],
  [{ q: { $oneOf: [{ $absent: "yes" }] } }, /true or false/],
  [{ q: { $contains: "" } }, /not empty/],
  [{ q: { $contains: "a", $matches: "b" } }, /stand alone/],
  [{ q: [{ $oneof: [1] }] }, /Did you mean "\$oneOf"/],
  [{ $contains: "a" }, /is for one argument/],
])("%j is refused", (wanted, message) => {
  expect(matcherProblem(wanted)).toMatch(message);
});

test("an argument that the tool lacks is named, and a matcher is no argument", () => {
  const filter = { type: "object", properties: { status: { type: "string" } } };
  const schema = { type: "object", properties: { filter } };
  expect(unknownArgument({ filter: { $absent: true } }, schema)).toBeUndefined();
  expect(unknownArgument({ filter: { state: { $absent: true } } }, schema)).toMatch(/state/);
});
