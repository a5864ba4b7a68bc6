import { testRule } from "@/test-support/lint-rule";

testRule("description-length", {
  valid: [[{ name: "a", description: "y".repeat(1024) }]],
  invalid: [
    [
      [{ name: "b", description: "y".repeat(1025) }],
      "note: The description of `b` has 1,025 characters",
    ],
  ],
});
