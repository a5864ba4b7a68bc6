import { expect, it } from "vitest";
import { applyEdits } from "@/lib/schema/edits";
import { findingsOf, taking, testRule } from "@/test-support/lint-rule";

const optional = (description, more = {}) => [
  taking({ n: { type: "number", description, ...more } }),
];
const required = (description, more = {}) => [
  taking({ n: { type: "number", description, ...more } }, { required: ["n"] }),
];
const order = { type: "string", enum: ["asc", "desc"] };

testRule("description-mismatch", {
  valid: [
    optional("Optional depth"),
    optional("Required when the port is tidal"),
    optional("Checks required to recover."),
    required("Each may optionally be rounded"),
    required("Commits on the default branch"),
    required("Optional depth", { type: ["number", "null"] }),
    optional("Depth (default: 1,000)", { default: 1000 }),
    optional("Defaults to 30 seconds", { default: 30000 }),
    optional("Depth (default: 5)", { default: null }),
    optional("Depth (max 20)", { maximum: 100 }),
    optional("Either 'asc' or 'desc'", order),
    optional("Needs 'sort' or 'group'", order),
  ],
  invalid: [
    [
      required("Optional depth"),
      "warning: In `tide`, `n` is optional in the description, but required in the schema",
    ],
    [required("Depth. Defaults to 5."), "optional in the description"],
    [required("Now, if omitted"), "optional in the description"],
    [optional("Depth (required)"), "required in the description, but optional"],
    [
      optional("Depth (default: 5)", { default: 10 }),
      "`5` by default in the description, but `10`",
    ],
    [optional("Depth (1-100)", { maximum: 50 }), "at most 100 in the description, but at most 50"],
    [optional("One of asc, desc or random", order), "allowed to be `random`"],
    [
      [{ ...required(undefined)[0], description: "Args:\n  n (int, optional): depth" }],
      "optional in the description",
    ],
  ],
});

it("is settled by its fix", async () => {
  for (const tools of [required("Optional"), optional("Default: 5", { default: 10 })]) {
    const [{ fix }] = await findingsOf("description-mismatch", tools);
    expect(await findingsOf("description-mismatch", applyEdits(tools, fix.edits).tools)).toEqual(
      [],
    );
  }
});
