import { invalidExamples } from "@/lib/schema/targets/options";
import { code } from "@/lib/utils/phrases";
import { eachTool, type LintRule } from "../rule";

export const exampleInvalid: LintRule = {
  id: "example-invalid",
  why: "Anthropic refuses the whole request for an input example that fails the schema. Whetstone leaves that example out.",
  howToFix: "Correct the example, or remove it.",
  check: eachTool((tool, { provider }) => {
    const invalid = invalidExamples(tool);
    const [first] = invalid;
    if (!first) return undefined;
    const examples = (tool.inputExamples ?? []).filter(
      (each) => !invalid.some(({ example }) => example === each),
    );
    return {
      severity: provider?.target.startsWith("anthropic") ? "error" : "warning",
      message: `Example ${first.position} of ${code(tool.name)} fails its schema: ${first.fault}`,
      fix: {
        label: "Remove the examples that fail",
        edits: [{ kind: "examples", toolId: tool.id, examples }],
      },
    };
  }),
};
