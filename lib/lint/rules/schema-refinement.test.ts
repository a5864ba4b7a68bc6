import { expect, it } from "vitest";
import { findingsOf, taking, testRule } from "@/test-support/lint-rule";
import { compile } from "@/test-support/sandbox";

const tide = (description, ...refinements) => [
  { ...taking({ day: { type: "string", description } }), refinements },
];

testRule("schema-refinement", {
  valid: [
    tide(""),
    tide("A weekday", { path: ["day"] }),
    tide("Any weekday", { path: ["day"], message: "Must be a weekday" }),
  ],
  invalid: [
    [
      tide("", { path: ["day"], message: "A weekday" }),
      "warning: In `tide`, `day` has a check that the model never sees",
    ],
    [tide("", { path: ["day"] }), "note"],
    [tide("The day", { path: ["day"], message: "Not in the past" }), "note"],
    [tide("The day", { path: [] }), "the input as a whole"],
  ],
});

it("copies a real refinement's message into the description", async () => {
  const { tools } = await compile(`
    import { z } from "zod";
    export const tide = z.object({ day: z.string().refine(Boolean, "Must be a weekday").describe("The day") });
  `);
  const [{ fix }] = await findingsOf("schema-refinement", tools);
  expect(fix.edits).toMatchObject([{ path: ["day"], text: "The day. Must be a weekday." }]);
});
