import { descriptionAt } from "@/lib/schema/edits";
import { type Parameter, parametersOf } from "@/lib/schema/parameters";
import { choicesOf } from "@/lib/schema/walk";
import { wordsOf } from "@/lib/similarity/words";
import { agree, code } from "@/lib/utils/phrases";
import { reportParameters, shapesWithItems } from "../parameter-shapes";
import { eachTool, type LintRule } from "../rule";
import type { LintTool } from "../toolset";

/** Names that leave the meaning, the unit or the format open. */
const UNCLEAR =
  /^(\w{1,2}|data|value|val|input|args?|params?|options?|opts|payload|type|kind|mode|filter|format|status|period|range|date|time|duration|timeout|amount)$/i;

export const parameterUndescribed: LintRule = {
  id: "parameter-undescribed",
  why: "A model has to guess the format, the unit and where the value comes from.",
  howToFix: "Describe each parameter in a line, with an example where the format matters.",
  check: eachTool((tool) => {
    const undescribed = parametersOf(tool.inputSchema).filter((one) => !isExplained(one, tool));
    const unclear = undescribed.some(({ path }) => path.length === 1 && UNCLEAR.test(`${path}`));
    const predicate = `${agree(undescribed, "has", "have")} no description`;
    return reportParameters(tool, undescribed, predicate, unclear ? "warning" : "note");
  }),
};

function isExplained({ path, description, schema }: Parameter, tool: LintTool): boolean {
  if (description.trim()) return true;
  const isSelfExplanatory = shapesWithItems(schema, tool.inputSchema).some(
    (shape) => shape.description || shape.properties || shape.format || choicesOf(shape),
  );
  if (isSelfExplanatory) return true;
  const name = path.at(-1) ?? "";
  if (path.length > 1) return descriptionAt(tool, path.slice(0, 1))?.includes(name) ?? false;
  // As in a docstring, or a sentence that quotes the name.
  const words = wordsOf(name);
  if (words.length > 1) return tool.description.includes(name);
  return [`${name}:`, `${name} (`, `'${name}'`, code(name)].some((mention) =>
    tool.description.includes(mention),
  );
}
