import { wordsOf } from "@/lib/similarity/words";
import { code, listed } from "@/lib/utils/phrases";
import { constrainFix } from "../fixes/constrain";
import { lintParametersOf } from "../parameter-text";
import { choicesIn } from "../prose-choices";
import { eachTool, type LintRule, type Symptom } from "../rule";
import { wordSet } from "../vocabulary";

/** Beside such a name, "'none' or 'any'" are special values, and "branch or tag" are kinds of value. */
const IDENTIFIERS = wordSet("id ids sha ref owner url path");

export const parameterProseChoices: LintRule = {
  id: "parameter-prose-choices",
  harm: "bad-arguments",
  why: "Providers can enforce an enum, and validation checks it. Neither happens for choices in a description.",
  howToFix: "Declare the choices: `z.enum([...])`, or `enum` in JSON Schema.",
  check: eachTool((tool) => {
    const parameters = lintParametersOf(tool);
    const isParameter = (word: string): boolean => parameters.some(({ name }) => name === word);
    const namesParameters = (words: string[]): boolean =>
      words.every(isParameter) || words.some((word) => word.includes("_") && isParameter(word));
    return parameters.flatMap(({ path, name, subject, text, isFreeText }): Symptom[] => {
      const { values = [], isSure = false } = (isFreeText && choicesIn(text)) || {};
      if (values.length < 2 || namesParameters(values)) return [];
      if (IDENTIFIERS.has(wordsOf(name).at(-1) ?? "")) return [];
      return [
        {
          severity: isSure ? "warning" : "note",
          subject,
          shown: `${code(subject)} (${listed(values, "or")})`,
          predicate: ["has its choices only in prose", "have their choices only in prose"],
          fix: isSure
            ? constrainFix("Put the choices in the schema", tool, path, { enum: values })
            : undefined,
        },
      ];
    });
  }),
};
