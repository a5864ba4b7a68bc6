import { typesOf } from "@/lib/schema/walk";
import { agree } from "@/lib/utils/phrases";
import { parametersWhere, reportParameters } from "../parameter-shapes";
import { eachTool, type LintRule } from "../rule";

export const parameterUntyped: LintRule = {
  id: "parameter-untyped",
  why: "A model may send text, a number or an object, and validation lets all of them through.",
  howToFix: "Give it a type, or a union of the types that the handler really takes.",
  check: eachTool((tool) => {
    const untyped = parametersWhere(tool, (shape) => typesOf(shape).length === 0 && !shape.not);
    // If it has a description, the missing type may be intentional.
    const severity = untyped.every(({ description }) => description) ? "note" : "warning";
    const predicate = `${agree(untyped, "takes", "take")} values of any type`;
    return reportParameters(tool, untyped, predicate, severity);
  }),
};
