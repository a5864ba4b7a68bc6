import { descriptionAt } from "@/lib/schema/edits";
import { keywordsOf, stemOf, stemsOf } from "@/lib/similarity/words";
import { groupBy } from "@/lib/utils/collections";
import { addToDescriptions } from "../add-to-descriptions";
import { eachTool, type LintRule } from "../rule";
import type { LintTool } from "../toolset";

type Refinement = NonNullable<LintTool["refinements"]>[number];

export const schemaRefinement: LintRule = {
  id: "schema-refinement",
  harm: "bad-arguments",
  why: "A `.refine()` has no JSON Schema, so a model finds out about it only when a call fails.",
  howToFix:
    "State the condition in the description, or use a check such as `.min()` or `.regex()`.",
  check: eachTool((tool) => {
    const undocumented = tool.refinements?.filter((one) => isUndocumented(one, tool)) ?? [];
    return [...groupBy(undocumented, ({ path }) => path.join("."))].map(([subject, checks]) => {
      const additions = checks.flatMap(({ path, message }) =>
        message ? [{ path, sentence: message }] : [],
      );
      const edits = addToDescriptions(tool, additions);
      const isDescribed = checks.every(({ path }) => descriptionAt(tool, path));
      return {
        severity: isDescribed || additions.length === 0 ? "note" : "warning",
        subject,
        shown: subject ? undefined : "the input as a whole",
        predicate: [
          "has a check that the model never sees",
          "have checks that the model never sees",
        ],
        fix: edits.length > 0 ? { label: "Copy it into the description", edits } : undefined,
      };
    });
  }),
};

/** Without a message to compare, any description of the parameter is accepted. */
function isUndocumented({ path, message }: Refinement, tool: LintTool): boolean {
  const description = descriptionAt(tool, path);
  if (description === undefined) return false;
  if (!message) return path.length === 0 || !description;
  const stems = new Set(stemsOf(description));
  const wanted = keywordsOf(message).map(stemOf);
  return wanted.filter((stem) => !stems.has(stem)).length > wanted.length / 3;
}
