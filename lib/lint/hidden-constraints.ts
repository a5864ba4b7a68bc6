import type { Json } from "@/lib/domain/json";
import { descriptionAt } from "@/lib/schema/edits";
import { groupBy } from "@/lib/utils/collections";
import { asText } from "@/lib/utils/json";
import { code } from "@/lib/utils/phrases";
import { addToDescriptions } from "./add-to-descriptions";
import type { Symptom, ToolSymptom } from "./rule";
import type { LintTool } from "./toolset";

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

/** A keyword that never reaches the model. `path` is such as `items[].quantity`. */
type Hidden = { tool: LintTool; path: string; keyword: string; value?: Json };
type Unstated = { tool: LintTool; path: string[]; keyword: string; sentence: string };

/** The constraint as a sentence, unless its parameter's description states it already. */
export function unstated({ tool, keyword, path: text, value }: Hidden): Unstated[] {
  const sentenceOf = SENTENCES.get(keyword);
  if (!sentenceOf || isUninformative(keyword, value)) return [];
  const path = text.replaceAll("[]", "").split(".");
  const description = descriptionAt(tool, path);
  const shown = asText(value ?? null);
  if (description === undefined || shown.length > MAX_VALUE_LENGTH) return [];
  if (mentions(description, keyword === "uniqueItems" ? "unique" : shown)) return [];
  const sentence = (text.endsWith("[]") ? "Each item: " : "") + sentenceOf(shown);
  return [{ tool, path, keyword, sentence }];
}

/** A symptom for each. A tool's first has the edits that state them all, since several may share a description. */
export function symptomsOfUnstated(
  found: Unstated[],
  predicate: Symptom["predicate"],
): ToolSymptom[] {
  return [...groupBy(found, ({ tool }) => tool)].flatMap(([tool, own]) => {
    // A lost default cannot make a call fail, and a minimum of 0 or 1 rarely does.
    const isHarmless = own.every(({ sentence }) =>
      /^Default|at least 1$|^At least [01]$/.test(sentence),
    );
    const fix = { label: "Copy them into the descriptions", edits: addToDescriptions(tool, own) };
    return own.map(
      ({ path, keyword }, index): ToolSymptom => ({
        tool,
        severity: isHarmless ? "note" : "warning",
        subject: path.join("."),
        shown: `${code(keyword)} on ${code(path.join("."))}`,
        habit: "unstated",
        predicate,
        fix: index === 0 ? fix : undefined,
      }),
    );
  });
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
