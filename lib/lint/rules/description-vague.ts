import { code } from "@/lib/utils/phrases";
import { eachTool, type LintRule } from "../rule";

export const descriptionVague: LintRule = {
  id: "description-vague",
  why: 'Words such as "data" and "handles" match no question in particular, so a model has to guess.',
  howToFix: "Name what the tool covers, in the words that people use when they ask for it.",
  check: eachTool(({ name, quality, words, descriptionWords }) =>
    quality === "vague"
      ? {
          // A long name, or a whole sentence, leaves less to guess.
          severity: words.length <= 2 && descriptionWords.size <= 8 ? "warning" : "note",
          message: `The description of ${code(name)} adds only vague words to its name.`,
        }
      : undefined,
  ),
};
