import type { Edit } from "@/lib/domain/edit";
import type { Severity } from "@/lib/domain/finding";
import type { Json } from "@/lib/domain/json";
import { descriptionAt } from "@/lib/schema/edits";
import { groupBy } from "@/lib/utils/collections";
import { asText } from "@/lib/utils/json";
import { code, listed } from "@/lib/utils/phrases";
import { addToDescriptions } from "./add-to-descriptions";
import type { RuleReport } from "./rule";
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

/** One report on them all, with the edits that state them. `describe` is given the tools and the constraints in words. */
export function reportUnstated(
  found: Unstated[],
  describe: (where: string, what: string) => string,
): RuleReport[] {
  if (found.length === 0) return [];
  const byTool = groupBy(found, ({ tool }) => tool);
  const what = found.map(({ path, keyword }) =>
    byTool.size === 1 ? `${code(keyword)} on ${code(path.join("."))}` : code(keyword),
  );
  const where = [...byTool.keys()].map(({ name }) => code(name));
  // A lost default cannot make a call fail, and a minimum of 0 or 1 rarely does.
  const isHarmless = found.every(({ sentence }) =>
    /^Default|at least 1$|^At least [01]$/.test(sentence),
  );
  const severity: Severity = isHarmless ? "note" : "warning";
  const edits: Edit[] = [...byTool].flatMap(([tool, own]) => addToDescriptions(tool, own));
  return [
    {
      severity,
      tools: [...byTool.keys()],
      message: describe(listed(where), listed([...new Set(what)])),
      fix: { label: "Copy them into the descriptions", edits },
    },
  ];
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
