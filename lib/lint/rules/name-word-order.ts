import { named } from "@/lib/utils/phrases";
import { differ, groupsBy } from "../groups";
import { singularKey, unorderedKey } from "../name-keys";
import type { Rule } from "../rule";

export const nameWordOrder: Rule = {
  id: "name-word-order",
  why: "The same words mean the same thing to a model, so it picks between the tools by chance.",
  howToFix: "Keep one, or name each for what only it does.",
  check: ({ tools }) =>
    groupsBy(tools, (tool) => [unorderedKey(tool.singularWords) || tool.name])
      .filter((group) => differ(group, singularKey))
      .map((group) => ({
        severity: "warning",
        tools: group,
        message: `${named(group)} are the same words in another order.`,
      })),
};
