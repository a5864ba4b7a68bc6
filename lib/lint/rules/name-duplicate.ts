import { code } from "@/lib/utils/phrases";
import { groupsBy } from "../groups";
import type { Rule } from "../rule";

export const nameDuplicate: Rule = {
  id: "name-duplicate",
  why: "A call names its tool, so only one of them can ever run. Most providers refuse the request.",
  howToFix: "Rename one, or turn one off.",
  check: ({ tools }) =>
    groupsBy(tools, ({ name }) => [name]).map((group) => ({
      severity: "error",
      tools: group,
      message: `${group.length} tools are named ${code(group[0]?.name ?? "")}.`,
    })),
};
