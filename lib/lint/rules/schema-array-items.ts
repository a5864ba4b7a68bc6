import type { JsonObject } from "@/lib/domain/json";
import { typesOf } from "@/lib/schema/walk";
import { agree, code } from "@/lib/utils/phrases";
import { parametersWhere, pathsOf } from "../forms";
import { eachTool, type Rule } from "../rule";

export const schemaArrayItems: Rule = {
  id: "schema-array-items",
  why: "It is valid JSON Schema, but OpenAI and Gemini refuse the whole request, and any other model has to guess.",
  howToFix: "Add `items`, with the type of what the array holds.",
  check: eachTool((tool) => {
    const bare = parametersWhere(tool, isBareArray);
    if (bare.length === 0) return undefined;
    return {
      severity: "error",
      message: `In ${code(tool.name)}, ${pathsOf(bare)} ${agree(bare, "is an array", "are arrays")} without \`items\`.`,
    };
  }),
};

function isBareArray(form: JsonObject): boolean {
  return (
    typesOf(form).includes("array") && form.items === undefined && !form.prefixItems && !form.enum
  );
}
