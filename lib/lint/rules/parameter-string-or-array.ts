import { parametersOf } from "@/lib/schema/parameters";
import { shapesOf } from "@/lib/schema/shapes";
import { choicesOf, typesOf } from "@/lib/schema/walk";
import { reportParameters } from "../parameter-shapes";
import { eachTool, type LintRule } from "../rule";

export const parameterStringOrArray: LintRule = {
  id: "parameter-string-or-array",
  harm: "bad-arguments",
  why: 'Models sometimes write an array as the text "[1, 2]". Here that passes as one string, and the result is wrong with no error.',
  howToFix: "Accept only an array. A single value is then an array of one item.",
  check: eachTool((tool) => {
    const either = parametersOf(tool.inputSchema).filter(({ schema }) => {
      // Choices or a pattern would refuse the text.
      const types = shapesOf(schema, tool.inputSchema)
        .filter((shape) => !choicesOf(shape) && !shape.pattern)
        .flatMap(typesOf);
      return types.includes("string") && types.includes("array");
    });
    return reportParameters(
      either,
      ["takes a string or an array", "take a string or an array"],
      "note",
    ).map((one) => ({ ...one, habit: "unions" }));
  }),
};
