import { type Parameter, parametersOf } from "@/lib/schema/parameters";
import { choicesOf } from "@/lib/schema/walk";
import { wordsOf } from "@/lib/similarity/words";
import { agree, code } from "@/lib/utils/phrases";
import { descriptionAt } from "../add-to-descriptions";
import { formsOf, pathsOf } from "../forms";
import { eachTool, type Rule } from "../rule";
import type { Tool } from "../toolset";

/** Names that leave the meaning, the unit or the format open. */
const UNCLEAR =
  /^(\w{1,2}|data|value|val|input|args?|params?|options?|opts|payload|type|kind|mode|filter|format|status|period|range|date|time|duration|timeout|amount)$/i;

export const parameterUndescribed: Rule = {
  id: "parameter-undescribed",
  why: "A model has to guess the format, the unit and where the value comes from.",
  howToFix: "Describe each parameter in a line, with an example where the format matters.",
  check: eachTool((tool) => {
    const bare = parametersOf(tool.inputSchema).filter((one) => !isExplained(one, tool));
    if (bare.length === 0) return undefined;
    const unclear = bare.some(({ path }) => path.length === 1 && UNCLEAR.test(path[0] ?? ""));
    return {
      severity: unclear ? "warning" : "note",
      message: `In ${code(tool.name)}, ${pathsOf(bare)} ${agree(bare, "has", "have")} no description.`,
    };
  }),
};

function isExplained({ path, description, schema }: Parameter, tool: Tool): boolean {
  if (description.trim()) return true;
  const speaksForItself = formsOf(schema, tool.inputSchema).some(
    (form) => form.description || form.properties || form.format || choicesOf(form),
  );
  if (speaksForItself) return true;
  const name = path.at(-1) ?? "";
  if (path.length > 1) return descriptionAt(tool, path.slice(0, 1))?.includes(name) ?? false;
  // As in a docstring, or a sentence that quotes the name.
  const words = wordsOf(name);
  if (words.length > 1) return tool.description.includes(name);
  return [`${name}:`, `${name} (`, `'${name}'`, code(name)].some((form) =>
    tool.description.includes(form),
  );
}
