import { code } from "@/lib/utils/phrases";
import { eachTool, type Rule } from "../rule";

export const descriptionRepeatsName: Rule = {
  id: "description-repeats-name",
  why: "The model has already read the name, so this is no more help than no description.",
  howToFix:
    "Add what the name cannot say: when to use the tool, what it needs and what it returns.",
  check: eachTool(({ name, substance, singularWords, described }) => {
    if (substance !== "name-again") return undefined;
    // A long name, made into a sentence, may be all that there is to say.
    const bare = singularWords.length <= 2 && described.size <= singularWords.length + 1;
    return {
      severity: bare ? "warning" : "note",
      message: `The description of ${code(name)} only repeats its name.`,
    };
  }),
};
