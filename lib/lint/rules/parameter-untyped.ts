import { typesOf } from "@/lib/schema/walk";
import { agree, code } from "@/lib/utils/phrases";
import { parametersWhere, pathsOf } from "../forms";
import { eachTool, type Rule } from "../rule";

export const parameterUntyped: Rule = {
  id: "parameter-untyped",
  why: "A model may send text, a number or an object, and validation lets all of them through.",
  howToFix: "Give it a type, or a union of the types that the handler really takes.",
  check: eachTool((tool) => {
    const untyped = parametersWhere(tool, (form) => typesOf(form).length === 0 && !form.not);
    if (untyped.length === 0) return undefined;
    return {
      // An author who explains it may mean it.
      severity: untyped.every(({ description }) => description) ? "note" : "warning",
      message: `In ${code(tool.name)}, ${pathsOf(untyped)} ${agree(untyped, "takes", "take")} values of any type.`,
    };
  }),
};
