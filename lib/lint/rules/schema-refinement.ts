import { keywordsOf, stemOf, stemsOf } from "@/lib/similarity/words";
import { code, listed } from "@/lib/utils/phrases";
import { addToDescriptions, descriptionAt } from "../add-to-descriptions";
import { eachTool, type Rule } from "../rule";
import type { Tool } from "../toolset";

type Refinement = NonNullable<Tool["refinements"]>[number];

export const schemaRefinement: Rule = {
  id: "schema-refinement",
  why: "A `.refine()` has no JSON Schema, so a model learns of it only by failing it.",
  howToFix:
    "State the condition in the description, or use a check such as `.min()` or `.regex()`.",
  check: eachTool((tool) => {
    const unsaid = tool.refinements?.filter((one) => isUnsaid(one, tool)) ?? [];
    if (unsaid.length === 0) return undefined;
    const subjects = unsaid.map(({ path }) =>
      path.length ? code(path.join(".")) : "its input as a whole",
    );
    const edits = addToDescriptions(
      tool,
      unsaid.flatMap(({ path, message }) => (message ? [{ path, sentence: message }] : [])),
    );
    return {
      severity: unsaid.some(({ path }) => !descriptionAt(tool, path)) ? "warning" : "note",
      message: `${code(tool.name)} has a check on ${listed([...new Set(subjects)])} that the model never sees.`,
      fix: edits.length > 0 ? { label: "Copy it into the description", edits } : undefined,
    };
  }),
};

/** Without a message to compare, any description of the parameter gets the benefit of the doubt. */
function isUnsaid({ path, message }: Refinement, tool: Tool): boolean {
  const description = descriptionAt(tool, path);
  if (description === undefined) return false;
  if (!message) return path.length === 0 || !description;
  const said = new Set(stemsOf(description));
  const wanted = keywordsOf(message).map(stemOf);
  return wanted.filter((stem) => !said.has(stem)).length > wanted.length / 3;
}
