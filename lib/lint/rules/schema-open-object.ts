import type { JsonObject } from "@/lib/domain/json";
import { propertiesOf, typesOf } from "@/lib/schema/walk";
import { isObject } from "@/lib/utils/json";
import { agree, code } from "@/lib/utils/phrases";
import { parametersWhere, reportParameters } from "../parameter-shapes";
import { eachTool, type LintRule } from "../rule";

export const schemaOpenObject: LintRule = {
  id: "schema-open-object",
  why: "A model has to invent the keys, and validation accepts whatever it invents. Strict modes refuse such an object or leave it empty.",
  howToFix:
    "List the fields. If the keys really are free, take an array of `{ key, value }` pairs.",
  check: eachTool((tool) => {
    const open = parametersWhere(tool, isOpen);
    const withoutFields = parametersWhere(tool, (shape) => isOpen(shape) && !hasFields(shape));
    const severity = withoutFields.every(({ description }) => description) ? "note" : "warning";
    const predicate = `${agree(open, "takes", "take")} any keys`;
    if (open.length > 0) return reportParameters(tool, open, predicate, severity);
    return allowsAnyKeys(tool.inputSchema)
      ? { severity: "note", message: `${code(tool.name)} takes parameters that it does not list.` }
      : undefined;
  }),
};

/** Most schemas list their fields and omit `additionalProperties`, so that does not count as open. */
function isOpen(shape: JsonObject): boolean {
  if (!typesOf(shape).includes("object")) return false;
  const declaresNothing = !hasFields(shape) && shape.additionalProperties === undefined;
  return (declaresNothing || allowsAnyKeys(shape)) && !shape.patternProperties;
}

function hasFields(shape: JsonObject): boolean {
  return Object.keys(propertiesOf(shape)).length > 0;
}

function allowsAnyKeys({ additionalProperties: others }: JsonObject): boolean {
  return others === true || (isObject(others) && Object.keys(others).length === 0);
}
