import { isFieldChange } from "@/lib/schema/targets/options";
import { reactionTo } from "@/lib/schema/targets/reactions";
import { TARGET_LABELS } from "@/lib/schema/targets/target";
import { code } from "@/lib/utils/phrases";
import { changesIn, having, type ToolChange } from "../conversion";
import { unstated } from "../hidden-constraints";
import type { LintRule } from "../rule";

/** Where a keyword's name alone would not say what is wrong. */
const SUBJECTS: Record<string, string> = {
  required: "no entry in `required`",
  anyOf: "keywords beside an `anyOf`",
  type: "`null` or a list as `type`",
  enum: "a value of `enum`",
  format: "a value of `format`",
  properties: "no `properties`",
};
const OF_OTHER_RULES = ["pattern", "$defs"];

function isReported(change: ToolChange): boolean {
  const { kind, keyword, path, tool } = change;
  if (
    isFieldChange(change) ||
    OF_OTHER_RULES.includes(keyword) ||
    (path === "" && /^(all|any|one)Of$/.test(keyword))
  )
    return false;
  // The converters of Zod schemas add or remove this themselves.
  if (keyword === "additionalProperties" && tool.zod) return false;
  return kind === "rewritten" || (keyword !== "required" && unstated(change).length === 0);
}

function subjectOf({ keyword, target }: ToolChange): string {
  const isOpen = keyword === "additionalProperties" && target.endsWith("strict");
  return isOpen ? "no `additionalProperties: false`" : (SUBJECTS[keyword] ?? code(keyword));
}

export const schemaUnsupportedKeyword: LintRule = {
  id: "schema-unsupported-keyword",
  why: "Whetstone rewrites the schema for this provider, so it works here. Your own agent fails unless its SDK does the same.",
  howToFix: "Write the schema as `whetstone convert` or the Wire tab shows it.",
  check: (toolset) =>
    changesIn(toolset).flatMap((change) => {
      const { tool, path, target } = change;
      const reaction = reactionTo(change, target);
      if (!reaction || !isReported(change)) return [];
      const what = `${subjectOf(change)}, which ${TARGET_LABELS[target]} ${reaction}`;
      return having(tool, path, "warning", what);
    }),
};
