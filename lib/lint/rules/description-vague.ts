import { eachTool, type LintRule } from "../rule";

export const descriptionVague: LintRule = {
  id: "description-vague",
  harm: "overlooked",
  why: 'Words such as "data" and "handles" match no question in particular, so a model has to guess.',
  howToFix: "Name what the tool covers, in the words that people use when they ask for it.",
  check: eachTool(({ quality, singularWords, descriptionWords }) => {
    if (quality !== "vague") return undefined;
    // A long name leaves less to guess, and so does a sentence: "Get the details of a project".
    const namesTheThing = descriptionWords.has(singularWords.at(-1) ?? "");
    const isBare = singularWords.length <= 2 && descriptionWords.size <= (namesTheThing ? 4 : 8);
    return [
      {
        severity: isBare ? "warning" : "note",
        predicate: ["is described only in vague words", "are described only in vague words"],
      },
    ];
  }),
};
