import { isReadVerb, isVerb } from "../canonical-words";
import { eachTool, type LintRule } from "../rule";

export const descriptionRepeatsName: LintRule = {
  id: "description-repeats-name",
  harm: "overlooked",
  why: "The model has already read the name, so this description adds nothing.",
  howToFix:
    "Add what the name cannot say: when to use the tool, what it needs and what it returns.",
  check: eachTool(({ quality, singularWords, descriptionWords }) => {
    if (quality !== "repeats-name") return undefined;
    // A long name, made into a sentence, may be all that there is to say.
    const bare = singularWords.length <= 2 && descriptionWords.size <= singularWords.length + 1;
    // "Delete an issue" leaves nothing open, but "Get the issue" does not say what comes back.
    const isAction = singularWords.some((word) => isVerb(word) && !isReadVerb(word));
    return [
      {
        severity: bare && !isAction ? "warning" : "note",
        predicate: [
          "has a description that only repeats its name",
          "have descriptions that only repeat their names",
        ],
      },
    ];
  }),
};
