import type { Json, JsonObject } from "@/lib/domain/json";
import { parametersOf } from "@/lib/schema/parameters";
import { propertiesOf, requiredOf } from "@/lib/schema/walk";
import { isObject } from "@/lib/utils/json";
import { agree, code } from "@/lib/utils/phrases";
import { pathsOf, shapesWithItems } from "../parameter-shapes";
import { eachTool, type LintRule } from "../rule";

export const schemaUndefinedRequired: LintRule = {
  id: "schema-undefined-required",
  why: "The model is never told what to send, so its calls fail validation. Gemini refuses the whole request.",
  howToFix: "Define the field under `properties`, or take it out of `required`.",
  check: eachTool(({ name, inputSchema: root }) => {
    const missing = [{ path: [], schema: root }, ...parametersOf(root)].flatMap(
      ({ path, schema }) => undefinedIn(schema, root).map((field) => ({ path: [...path, field] })),
    );
    if (missing.length === 0) return undefined;
    return {
      severity: "error",
      message: `${code(name)} requires ${pathsOf(missing)}, but does not define ${agree(missing, "it", "them")}.`,
    };
  }),
};

function undefinedIn(node: Json, root: JsonObject): string[] {
  const fields = shapesWithItems(node, root)
    // A record describes its values without naming them.
    .filter((shape) => !isObject(shape.additionalProperties) && !shape.patternProperties)
    .flatMap((shape) =>
      requiredOf(shape).filter((field) => !Object.hasOwn(propertiesOf(shape), field)),
    );
  return [...new Set(fields)];
}
