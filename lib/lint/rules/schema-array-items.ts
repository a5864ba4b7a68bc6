import type { JsonObject } from "@/lib/domain/json";
import { typesOf } from "@/lib/schema/walk";
import { agree } from "@/lib/utils/phrases";
import { parametersWhere, reportParameters } from "../parameter-shapes";
import { eachTool, type LintRule } from "../rule";

export const schemaArrayItems: LintRule = {
  id: "schema-array-items",
  why: "It is valid JSON Schema, but OpenAI and Gemini refuse the whole request, and any other model has to guess.",
  howToFix: "Add `items`, with the type of what the array holds.",
  check: eachTool((tool) => {
    const bare = parametersWhere(tool, isBareArray);
    const predicate = `${agree(bare, "is an array", "are arrays")} without \`items\``;
    return reportParameters(tool, bare, predicate, "error");
  }),
};

function isBareArray(shape: JsonObject): boolean {
  const { items, prefixItems, enum: choices } = shape;
  return typesOf(shape).includes("array") && items === undefined && !prefixItems && !choices;
}
