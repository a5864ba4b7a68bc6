import { testRule } from "@/test-support/lint-rule";

testRule("description-duplicate", {
  valid: [
    ["a", "b"],
    ["a: Search direct flights", "b: Search one-stop flights"],
  ],
  invalid: [
    [
      ["find_direct: Search direct flights.", "find_onestop: search direct  flights"],
      "warning: `find_direct` and `find_onestop` have the same description",
    ],
  ],
});
