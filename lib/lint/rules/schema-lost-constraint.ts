import type { Json } from "@/lib/domain/json";
import { descriptionAt } from "@/lib/schema/edits";
import type { SchemaChange } from "@/lib/schema/targets/conversion-state";
import { asText } from "@/lib/utils/json";
import { code, listed } from "@/lib/utils/phrases";
import { addToDescriptions } from "../add-to-descriptions";
import { eachTool, type LintRule } from "../rule";
import type { LintTool } from "../toolset";

const SENTENCES = new Map<string, (value: string) => string>([
  ["minimum", (value) => `At least ${value}`],
  ["maximum", (value) => `At most ${value}`],
  ["exclusiveMinimum", (value) => `More than ${value}`],
  ["exclusiveMaximum", (value) => `Less than ${value}`],
  ["multipleOf", (value) => `A multiple of ${value}`],
  ["minLength", (value) => `Length at least ${value}`],
  ["maxLength", (value) => `Length at most ${value}`],
  ["minItems", (value) => `Item count at least ${value}`],
  ["maxItems", (value) => `Item count at most ${value}`],
  ["uniqueItems", () => "Items must be unique"],
  ["pattern", (value) => `Must match ${value}`],
  ["format", (value) => `Format: ${value}`],
  ["enum", (value) => `One of ${value}`],
  ["const", (value) => `Always ${value}`],
  ["default", (value) => `Default: ${value}`],
]);
/** A longer pattern, such as Zod's for an email address, costs many tokens and helps little. */
const MAX_VALUE_LENGTH = 80;

type LostConstraint = { path: string[]; keyword: string; sentence: string };

export const schemaLostConstraint: LintRule = {
  id: "schema-lost-constraint",
  why: "The provider drops or refuses these keywords, so a model breaks limits that it was never shown. Calls are still checked against them.",
  howToFix: "Say the same in the parameter's description.",
  check(toolset) {
    const { provider } = toolset;
    if (!provider) return [];
    const changes = new Map(provider.tools.map((one) => [one.toolId, one.changes]));
    return eachTool((tool) => {
      const lost =
        changes.get(tool.id)?.flatMap((change) => missingFromDescription(change, tool)) ?? [];
      if (lost.length === 0) return undefined;
      const what = lost.map(({ path, keyword }) => `${code(keyword)} on ${code(path.join("."))}`);
      return {
        // A lost default cannot make a call fail, and a minimum of 0 or 1 rarely does.
        severity: lost.some(
          ({ sentence }) => !/^Default|at least 1$|^At least [01]$/.test(sentence),
        )
          ? "warning"
          : "note",
        message: `In ${code(tool.name)}, a model behind ${provider.label} never sees ${listed(what)}.`,
        fix: { label: "Copy them into the descriptions", edits: addToDescriptions(tool, lost) },
      };
    })(toolset);
  },
};

function missingFromDescription(
  { kind, keyword, path: text, value }: SchemaChange,
  tool: LintTool,
): LostConstraint[] {
  const sentenceOf = SENTENCES.get(keyword);
  if (kind !== "lost" || !sentenceOf || isUninformative(keyword, value)) return [];
  const path = text.replaceAll("[]", "").split(".");
  const description = descriptionAt(tool, path);
  const shown = asText(value ?? null);
  if (description === undefined || shown.length > MAX_VALUE_LENGTH) return [];
  if (mentions(description, keyword === "uniqueItems" ? "unique" : shown)) return [];
  const sentence = sentenceOf(shown);
  return [{ path, keyword, sentence: text.endsWith("[]") ? `Each item: ${sentence}` : sentence }];
}

function isUninformative(keyword: string, value: Json | undefined): boolean {
  if (keyword === "uniqueItems") return value !== true;
  return (value ?? "") === "" || (value === 0 && /^min[LI]/.test(keyword));
}

/** As a whole word, so that "100" does not match "1". */
function mentions(description: string, value: string): boolean {
  const parts = description.toLowerCase().split(value.toLowerCase());
  return parts.some(
    (after, index) => index > 0 && !/\w$/.test(parts[index - 1] ?? "") && !/^\w/.test(after),
  );
}
