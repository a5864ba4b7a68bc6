import { expect, it } from "vitest";
import { findingsOf, taking, testRule } from "@/test-support/lint-rule";

const day = (description, more = {}) => taking({ day: { type: "string", description, ...more } });

testRule("parameter-prose-format", {
  valid: [
    [day("As YYYY-MM-DD", { format: "date" })],
    [day("As YYYY-MM-DD", { pattern: "^\\d" })],
    [day("YYYY-MM-DD, or 'today'")],
    [day("A range, YYYY-MM-DD..YYYY-MM-DD")],
    [day("Defaults to a random UUID")],
    [{ ...day("As YYYY-MM-DD"), refinements: [{ path: ["day"] }] }],
  ],
  invalid: [
    [[day("As YYYY-MM-DD")], "warning: In `tide`, `day` has its format only in prose"],
    [[{ ...day(undefined), description: "Args:\n  day: In yyyy-mm-dd form" }], "warning"],
    [[day("In ISO 8601")], "note"],
    [[day("The UUID of the day")], "note"],
    [
      [
        day("As YYYY-MM-DD"),
        taking({ end: { type: "string", description: "YYYY-MM-DD" } }, {}, "moon"),
      ],
      "In `tide` and `moon`, `day` and `end` have",
    ],
  ],
});

it("declares the format where there is a name for it", async () => {
  const fixOf = async (text) => (await findingsOf("parameter-prose-format", [day(text)]))[0].fix;
  expect((await fixOf("YYYY-MM-DD")).edits).toMatchObject([{ path: ["day"], format: "date" }]);
  expect((await fixOf("RFC 3339")).edits).toMatchObject([{ format: "date-time" }]);
  expect(await fixOf("YYYY-MM-DD HH:MM")).toBeUndefined();
});
