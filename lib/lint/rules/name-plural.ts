import { named } from "@/lib/utils/phrases";
import { differ, groupsBy } from "../groups";
import { lettersKey, singularKey } from "../name-keys";
import type { Rule } from "../rule";

export const namePlural: Rule = {
  id: "name-plural",
  why: "One letter decides which tool runs, and a question seldom says whether it wants one thing or several.",
  howToFix: "Let the verb carry the difference: `get_user` for one, `list_users` for many.",
  check: ({ tools }) =>
    groupsBy(tools, (tool) => [singularKey(tool)])
      .filter((group) => differ(group, lettersKey))
      .map((group) => ({
        severity: "warning",
        tools: group,
        message: `${named(group)} differ only by a plural.`,
      })),
};
