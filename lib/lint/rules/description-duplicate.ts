import { named } from "@/lib/utils/phrases";
import { groupsSharingKey } from "../groups";
import type { LintRule } from "../rule";

const SEPARATORS = /[\s.]+/g;

export const descriptionDuplicate: LintRule = {
  id: "description-duplicate",
  harm: "mix-up",
  why: "The model can tell the tools apart only by name, and one description was probably copied by mistake.",
  howToFix: "Say in each description what that tool alone does.",
  check: ({ tools }) =>
    groupsSharingKey(tools, ({ description, quality }) =>
      quality === "missing" ? [] : [description.toLowerCase().replace(SEPARATORS, " ").trim()],
    ).map((group) => ({
      severity: "warning",
      tools: group,
      message: `${named(group)} have the same description.`,
    })),
};
