import { named } from "@/lib/utils/phrases";
import { differ, groupsBy } from "../groups";
import { lettersKey } from "../name-keys";
import type { Rule } from "../rule";

export const nameCase: Rule = {
  id: "name-case",
  why: "A model reads both as the same words, and often respells a name in the style of its neighbours.",
  howToFix: "Keep one, or give each a name that says how it differs.",
  check: ({ tools }) =>
    groupsBy(tools, (tool) => [lettersKey(tool)])
      .filter((group) => differ(group, ({ name }) => name))
      .map((group) => ({
        severity: "warning",
        tools: group,
        message: `${named(group)} differ only by letter case or separators.`,
      })),
};
