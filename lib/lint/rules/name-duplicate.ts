import { code } from "@/lib/utils/phrases";
import { groupsSharingKey } from "../groups";
import type { LintRule } from "../rule";

export const nameDuplicate: LintRule = {
  id: "name-duplicate",
  why: "A call names its tool, so only one of them can ever run. Most providers refuse the request.",
  howToFix: "Rename one, or turn one off.",
  check: ({ tools, isOfferedTogether }) =>
    groupsSharingKey(tools, ({ name }) => [name]).map((group) => ({
      severity: isOfferedTogether ? "error" : "note",
      tools: group,
      message: `${group.length} tools are named ${code(group[0]?.name ?? "")}.`,
    })),
};
