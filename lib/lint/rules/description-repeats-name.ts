import { code } from "@/lib/utils/phrases";
import { eachTool, type LintRule } from "../rule";

export const descriptionRepeatsName: LintRule = {
  id: "description-repeats-name",
  why: "The model has already read the name, so this description adds nothing.",
  howToFix:
    "Add what the name cannot say: when to use the tool, what it needs and what it returns.",
  check: eachTool(({ name, quality, singularWords, descriptionWords }) => {
    if (quality !== "repeats-name") return undefined;
    // A long name, made into a sentence, may be all that there is to say.
    const bare = singularWords.length <= 2 && descriptionWords.size <= singularWords.length + 1;
    return {
      severity: bare ? "warning" : "note",
      message: `The description of ${code(name)} only repeats its name.`,
    };
  }),
};
