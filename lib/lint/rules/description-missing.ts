import { code } from "@/lib/utils/phrases";
import { eachTool, type LintRule } from "../rule";

export const descriptionMissing: LintRule = {
  id: "description-missing",
  why: "The description is most of what a model reads when it picks a tool.",
  howToFix: "Say what the tool does, when to use it and what it returns.",
  check: eachTool(({ name, quality }) =>
    quality === "missing"
      ? { severity: "warning", message: `${code(name)} has no description.` }
      : undefined,
  ),
};
