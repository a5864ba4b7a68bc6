import { code } from "@/lib/utils/phrases";
import { eachTool, type Rule } from "../rule";

export const descriptionMissing: Rule = {
  id: "description-missing",
  why: "The description is most of what a model reads when it picks a tool.",
  howToFix: "Say what the tool does, when to use it and what it returns.",
  check: eachTool(({ name, substance }) =>
    substance === "missing"
      ? { severity: "warning", message: `${code(name)} has no description.` }
      : undefined,
  ),
};
