import { testRule } from "@/test-support/lint-rule";

const many = (count) => Array.from({ length: count }, (_, index) => `t${index}`);

testRule("too-many-tools", {
  valid: [many(40)],
  invalid: [
    [many(41), "note: The model has to choose among 41 tools"],
    [many(129), /warning: .*at most 128/],
  ],
});
