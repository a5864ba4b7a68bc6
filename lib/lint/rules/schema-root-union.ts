import { flatten, shapesOf } from "@/lib/schema/shapes";
import { propertiesOf } from "@/lib/schema/walk";
import { code } from "@/lib/utils/phrases";
import { eachTool, type LintRule } from "../rule";

export const schemaRootUnion: LintRule = {
  id: "schema-root-union",
  why: "OpenAI, Anthropic and Gemini refuse the whole request, and some MCP servers publish such a tool with no parameters.",
  howToFix:
    "Wrap the union in one property, as in `z.object({ request: union })`, or make a tool of each branch.",
  check: eachTool(({ name, inputSchema: root }) => {
    if (shapesOf(root, root).length < 2) return undefined;
    const shared = Object.keys(propertiesOf(flatten(root, root))).length;
    const addsFields = shapesOf(root, root).some(
      (shape) => Object.keys(propertiesOf(shape)).length > shared,
    );
    // Branches that only say which fields are required can be left out of a request.
    return {
      severity: addsFields ? "error" : "warning",
      message: `The input of ${code(name)} is a union at its root.`,
    };
  }),
};
