import { eachTool, type LintRule } from "../rule";

export const descriptionMissing: LintRule = {
  id: "description-missing",
  harm: "overlooked",
  why: "The description is most of what a model reads when it picks a tool.",
  howToFix: "Say what the tool does, when to use it and what it returns.",
  check: eachTool(({ quality }) =>
    quality === "missing"
      ? [{ severity: "warning", predicate: ["has no description", "have no description"] }]
      : undefined,
  ),
};
