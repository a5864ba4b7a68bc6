import { named } from "@/lib/utils/phrases";
import { groupsBy } from "../groups";
import type { Rule } from "../rule";

export const descriptionDuplicate: Rule = {
  id: "description-duplicate",
  why: "Only the names are left to tell the tools apart, and one description is probably a copy that is wrong.",
  howToFix: "Say in each description what that tool alone does.",
  check: ({ tools }) =>
    groupsBy(tools, ({ description, substance }) =>
      substance === "missing"
        ? []
        : [
            description
              .toLowerCase()
              .replace(/[\s.]+/g, " ")
              .trim(),
          ],
    ).map((group) => ({
      severity: "warning",
      tools: group,
      message: `${named(group)} have the same description.`,
    })),
};
