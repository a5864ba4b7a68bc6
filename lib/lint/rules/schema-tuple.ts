import { tupleOf } from "@/lib/schema/walk";
import { parametersWhere, reportParameters } from "../parameter-shapes";
import { eachTool, type LintRule } from "../rule";

export const schemaTuple: LintRule = {
  id: "schema-tuple",
  why: "No tuple syntax works with every provider, and a model cannot tell which position means what.",
  howToFix: "Use an object with named fields, such as `{ latitude, longitude }`.",
  check: eachTool((tool) => {
    const tuples = parametersWhere(tool, (shape) => tupleOf(shape).length > 0);
    return reportParameters(tuples, ["is a tuple", "are tuples"]);
  }),
};
