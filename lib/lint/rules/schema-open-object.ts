import type { JsonObject } from "@/lib/domain/json";
import { propertiesOf, typesOf } from "@/lib/schema/walk";
import { isObject } from "@/lib/utils/json";
import { hasName } from "../mentions";
import { lintParametersOf } from "../parameter-text";
import { eachTool, type LintRule } from "../rule";

const FREE_BY_NATURE =
  /(meta(data)?|headers|env|variables|schema|labels|annotations|fields|body|arg(ument)?s)$/i;

export const schemaOpenObject: LintRule = {
  id: "schema-open-object",
  harm: "bad-arguments",
  why: "A model has to invent the keys, and validation accepts whatever it invents. Strict modes refuse such an object or leave it empty.",
  howToFix:
    "List the fields. If the keys really are free, take an array of `{ key, value }` pairs.",
  check: eachTool((tool) => {
    const open = lintParametersOf(tool).filter(({ shapes }) => shapes.some(isOpen));
    if (open.length === 0 && allowsAnyKeys(tool.inputSchema)) {
      const end = "parameters that the schema does not list";
      return [{ severity: "note", predicate: [`takes ${end}`, `take ${end}`] }];
    }
    return open.map(({ subject, path, name, text, shapes }) => {
      const isExplained = text || shapes.some(hasFields) || hasName(tool.description, name);
      // Deep in a schema, it is usually a corner of an API that was copied whole.
      const isNested = path.length > 1;
      return {
        severity: isExplained || isNested || FREE_BY_NATURE.test(name) ? "note" : "warning",
        subject,
        habit: "open objects",
        predicate: ["takes any keys", "take any keys"],
      };
    });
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
