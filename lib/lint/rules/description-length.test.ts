import { testRule } from "@/test-support/lint-rule";

testRule("description-length", {
  valid: [[{ name: "a", description: "y".repeat(1024) }]],
  invalid: [
    [
      [{ name: "b", description: "y".repeat(1025) }],
      "note: `b` has a description of over 1,024 characters",
    ],
  ],
});
