import type { JsonObject } from "@/lib/domain/json";
import { having, ownSchemaOf } from "../conversion";
import type { LintRule } from "../rule";

function faultOf({ type, allOf, anyOf, oneOf, $ref }: JsonObject): string | undefined {
  // A union has a rule of its own.
  if (anyOf || oneOf) return undefined;
  if (allOf) return "is an `allOf`";
  if (type !== undefined) return undefined;
  return $ref ? "is only a `$ref`" : 'lacks `"type": "object"`';
}

export const schemaRootType: LintRule = {
  id: "schema-root-type",
  why: "Whetstone sends a plain object. OpenAI, Anthropic and MCP clients refuse the whole list of tools for any other root.",
  howToFix:
    'Give the root `"type": "object"` and its `properties`. In Zod, use `.extend()` in place of `.and()`, and pass `zodToJsonSchema` no name.',
  check: ({ tools }) =>
    tools.flatMap((tool) => {
      const fault = faultOf(ownSchemaOf(tool));
      return fault ? having(tool, "", "warning", `a schema whose root ${fault}`) : [];
    }),
};
