import { expect, it } from "vitest";
import { findingsOf, taking, testRule } from "@/test-support/lint-rule";

const saying = (description, more = {}) => [
  taking({ unit: { type: "string", description, ...more }, after_id: {} }),
];

testRule("parameter-prose-choices", {
  valid: [
    saying("'m' or 'ft'", { enum: ["m", "ft"] }),
    saying("One of 1, 2 or 3", { type: "number" }),
    saying("A city, e.g. 'Brest' or 'Cork'"),
    saying("Either name or id"),
    saying("The port that the ship leaves or enters"),
    saying("Comes from 'list_ports' or 'add_port'"),
    saying("Needs 'after_id' or 'before_id'"),
    saying("Options: m, ft, etc."),
    saying("The reading. If the gauge is a switch, give `on` or `off`. Otherwise its text."),
    [taking({ chart: { type: "string", description: "Use either chart or area" }, area: {} })],
    saying("Branch, tag or SHA"),
    [taking({ pilot_id: { type: "string", description: "A number, 'none', or 'any'" } })],
  ],
  invalid: [
    [
      saying("Either 'm' or 'ft'"),
      "warning: In `tide`, `unit` (m or ft) has its choices only in prose",
    ],
    [saying("Status, one of: open, closed, all."), "(open, closed or all)"],
    [saying("The unit: metres or feet"), "warning"],
    [saying('Valid values are "a", "b"'), "warning"],
    [saying("Output format, 'json' or 'csv'"), "warning"],
    [saying("Sort order (asc|desc)"), "note"],
  ],
});

it("offers the choices as an enum, unless that would leave out the default", async () => {
  const fixOf = async (more) =>
    (
      await findingsOf(
        "parameter-prose-choices",
        saying("One of 'm' (default), 'sea miles' or 'ft'", more),
      )
    )[0].fix;
  expect((await fixOf({})).edits).toMatchObject([
    { path: ["unit"], enum: ["m", "sea miles", "ft"] },
  ]);
  expect(await fixOf({ default: "km" })).toBeUndefined();
});
