import { taking, testRule } from "@/test-support/lint-rule";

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
    saying("Branch, tag or SHA"),
  ],
  invalid: [
    [
      saying("Either 'm' or 'ft'"),
      "warning: `tide` lists choices only in prose for `unit` ('m' or 'ft')",
    ],
    [saying("Status, one of: open, closed, all."), "(open, closed, all)"],
    [saying("The unit: metres or feet"), "warning"],
    [saying('Valid values are "a", "b"'), "warning"],
    [saying("Output format, 'json' or 'csv'"), "warning"],
    [saying("Sort order (asc|desc)"), "note"],
  ],
});
