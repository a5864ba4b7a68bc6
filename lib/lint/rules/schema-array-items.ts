import type { JsonObject } from "@/lib/domain/json";
import { typesOf } from "@/lib/schema/walk";
import { parametersWhere, reportParameters } from "../parameter-shapes";
import { eachTool, type LintRule } from "../rule";

export const schemaArrayItems: LintRule = {
  id: "schema-array-items",
  why: "It is valid JSON Schema, but OpenAI and Gemini refuse the whole request, and any other model has to guess.",
  howToFix: "Add `items`, with the type of what the array holds.",
  check: eachTool((tool) => {
    const bare = parametersWhere(tool, isBareArray);
    return reportParameters(
      bare,
      ["is an array without `items`", "are arrays without `items`"],
      "error",
    );
  }),
};

function isBareArray(shape: JsonObject): boolean {
  const { items, prefixItems, enum: choices } = shape;
  return typesOf(shape).includes("array") && items === undefined && !prefixItems && !choices;
}
