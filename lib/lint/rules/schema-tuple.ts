import { tupleOf } from "@/lib/schema/walk";
import { agree, code } from "@/lib/utils/phrases";
import { parametersWhere, pathsOf } from "../forms";
import { eachTool, type Rule } from "../rule";

export const schemaTuple: Rule = {
  id: "schema-tuple",
  why: "No spelling of a tuple works with every provider, and a model cannot tell which position means what.",
  howToFix: "Use an object with named fields, such as `{ latitude, longitude }`.",
  check: eachTool((tool) => {
    const tuples = parametersWhere(tool, (form) => tupleOf(form).length > 0);
    if (tuples.length === 0) return undefined;
    return {
      severity: "warning",
      message: `In ${code(tool.name)}, ${pathsOf(tuples)} ${agree(tuples, "is a tuple", "are tuples")}.`,
    };
  }),
};
