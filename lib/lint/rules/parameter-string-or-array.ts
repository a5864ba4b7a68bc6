import { parametersOf } from "@/lib/schema/parameters";
import { shapesOf } from "@/lib/schema/shapes";
import { choicesOf, typesOf } from "@/lib/schema/walk";
import { agree, code } from "@/lib/utils/phrases";
import { pathsOf } from "../forms";
import { eachTool, type Rule } from "../rule";

export const parameterStringOrArray: Rule = {
  id: "parameter-string-or-array",
  why: 'Models sometimes write an array as the text "[1, 2]". Here that passes as one string, and the result is wrong with no error.',
  howToFix: "Take only an array; one item is a short array.",
  check: eachTool(({ name, inputSchema }) => {
    const either = parametersOf(inputSchema).filter(({ schema }) => {
      // Choices or a pattern would refuse the text.
      const types = shapesOf(schema, inputSchema)
        .filter((shape) => !choicesOf(shape) && !shape.pattern)
        .flatMap(typesOf);
      return types.includes("string") && types.includes("array");
    });
    if (either.length === 0) return undefined;
    return {
      severity: "warning",
      message: `In ${code(name)}, ${pathsOf(either)} ${agree(either, "takes", "take")} a string or an array.`,
    };
  }),
};
