import { typesOf } from "@/lib/schema/walk";
import { lintParametersOf } from "../parameter-text";
import { eachTool, type LintRule } from "../rule";

export const parameterUntyped: LintRule = {
  id: "parameter-untyped",
  harm: "bad-arguments",
  why: "A model may send text, a number or an object, and validation lets all of them through.",
  howToFix: "Give it a type, or a union of the types that the handler really takes.",
  check: eachTool((tool) =>
    lintParametersOf(tool)
      .filter(({ shapes }) => shapes.some((shape) => typesOf(shape).length === 0 && !shape.not))
      .map(({ subject, name, text, type }) => ({
        // Any type may be meant: where it is described, in a list, or as the `value` of a key.
        severity: text || type !== "any" || /value$/i.test(name) ? "note" : "warning",
        subject,
        predicate: ["takes values of any type", "take values of any type"],
      })),
  ),
};
