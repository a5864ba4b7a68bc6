import { isFieldChange } from "@/lib/schema/targets/options";
import { reactionTo } from "@/lib/schema/targets/reactions";
import { TARGET_LABELS } from "@/lib/schema/targets/target";
import { code } from "@/lib/utils/phrases";
import { reportByCause } from "../by-cause";
import { changesIn, type ToolChange } from "../conversion";
import { unstated } from "../hidden-constraints";
import type { LintRule } from "../rule";

/** Where a keyword's name alone would not say what is wrong. */
const SUBJECTS: Record<string, string> = {
  required: "optional parameters",
  anyOf: "keywords beside an `anyOf`",
  type: "this use of `null` or of a list of types",
  enum: "these values of `enum`",
  format: "these values of `format`",
  properties: "a schema without `properties`",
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
  return isOpen
    ? "an object without `additionalProperties: false`"
    : (SUBJECTS[keyword] ?? code(keyword));
}

export const schemaUnsupportedKeyword: LintRule = {
  id: "schema-unsupported-keyword",
  why: "Whetstone rewrites the schema for this provider, so it works here. Your own agent fails unless its SDK does the same.",
  howToFix: "Write the schema as `whetstone convert` or the Wire tab shows it.",
  check(toolset) {
    const found = changesIn(toolset).flatMap((change) => {
      const reaction = reactionTo(change, change.target);
      if (!reaction || !isReported(change)) return [];
      return {
        ...change,
        cause: `${TARGET_LABELS[change.target]} ${reaction} ${subjectOf(change)}`,
      };
    });
    return reportByCause(found, ({ cause }, places) => ({
      severity: "warning",
      message: `${cause}, in ${places}.`,
    }));
  },
};
