import { eachTool, type LintRule } from "../rule";

export const descriptionVague: LintRule = {
  id: "description-vague",
  harm: "overlooked",
  why: 'Words such as "data" and "handles" match no question in particular, so a model has to guess.',
  howToFix: "Name what the tool covers, in the words that people use when they ask for it.",
  check: eachTool(({ quality, words, descriptionWords }) => {
    if (quality !== "vague") return undefined;
    // A long name, or a whole sentence, leaves less to guess.
    const severity = words.length <= 2 && descriptionWords.size <= 8 ? "warning" : "note";
    return [
      {
        severity,
        predicate: ["is described only in vague words", "are described only in vague words"],
      },
    ];
  }),
};
