import type { JsonObject } from "@/lib/domain/json";
import { propertiesOf, typesOf } from "@/lib/schema/walk";
import { isObject } from "@/lib/utils/json";
import { agree, code } from "@/lib/utils/phrases";
import { parametersWhere, pathsOf } from "../forms";
import { eachTool, type Rule } from "../rule";

export const schemaOpenObject: Rule = {
  id: "schema-open-object",
  why: "A model has to invent the keys, and validation accepts whatever it invents. Strict modes refuse such an object or leave it empty.",
  howToFix:
    "List the fields. If the keys really are free, take an array of `{ key, value }` pairs.",
  check: eachTool((tool) => {
    const open = parametersWhere(tool, isOpen);
    if (open.length > 0) {
      const unexplained = parametersWhere(tool, (form) => isOpen(form) && !hasFields(form)).some(
        ({ description }) => !description,
      );
      return {
        severity: unexplained ? "warning" : "note",
        message: `In ${code(tool.name)}, ${pathsOf(open)} ${agree(open, "takes", "take")} any keys.`,
      };
    }
    return invitesAnything(tool.inputSchema)
      ? { severity: "note", message: `${code(tool.name)} takes parameters that it does not list.` }
      : undefined;
  }),
};

/** An object that lists its fields and is silent about others is how most schemas are written. */
function isOpen(form: JsonObject): boolean {
  if (!typesOf(form).includes("object")) return false;
  const saysNothing = !hasFields(form) && form.additionalProperties === undefined;
  return (saysNothing || invitesAnything(form)) && !form.patternProperties;
}

function hasFields(form: JsonObject): boolean {
  return Object.keys(propertiesOf(form)).length > 0;
}

function invitesAnything({ additionalProperties: others }: JsonObject): boolean {
  return others === true || (isObject(others) && Object.keys(others).length === 0);
}
