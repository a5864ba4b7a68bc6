import { descriptionAt } from "@/lib/schema/edits";
import { choicesOf, typesOf } from "@/lib/schema/walk";
import { wordsOf } from "@/lib/similarity/words";
import { hasName } from "../mentions";
import { type LintParameter, lintParametersOf } from "../parameter-text";
import { eachTool, type LintRule, type Symptom } from "../rule";
import type { LintTool } from "../toolset";
import { singular, wordSet } from "../vocabulary";

// Each of these is the last word of a name.
const CHOICES = wordSet(
  "type kind mode status state format period interval range filter sort level",
);
const MOMENTS = wordSet("date time datetime timestamp since until before after start end deadline");
const MEASURES = wordSet("duration timeout interval delay distance radius ttl");
const MEANINGLESS = /^([a-pr-wA-Z]|data|val|input|args?|params?|options?|opts|payload)$/;
const UNITS = /\b((milli)?seconds?|ms|minutes?|hours?|days?|(kilo)?met(er|re)s?|km|miles?)\b/i;

export const parameterUndescribed: LintRule = {
  id: "parameter-undescribed",
  harm: "bad-arguments",
  why: "A model has to guess the format, the unit or the values that it takes.",
  howToFix: "Describe the parameter in a line, with an example where the format matters.",
  check: eachTool((tool) =>
    lintParametersOf(tool).flatMap((parameter): Symptom[] => {
      const open = !isExplained(parameter, tool) && whatIsOpen(parameter, tool);
      if (!open) return [];
      // A default is an example, and a model can leave such a parameter out.
      const hasExample = (parameter.schema.default ?? "") !== "";
      const isSure = open !== "meaning" && !hasExample && parameter.path.length === 1;
      const end = `no description, so a model must guess the ${open}`;
      return [
        {
          severity: isSure ? "warning" : "note",
          subject: parameter.subject,
          habit: "undescribed",
          predicate: [`has ${end}`, `have ${end}`],
        },
      ];
    }),
  ),
};

/** What the name and type leave a model to guess. Most, such as `path` or `project_id`, leave nothing. */
function whatIsOpen({ name, shapes, isFreeText }: LintParameter, tool: LintTool): string | false {
  const last = singular(wordsOf(name).at(-1) ?? "");
  const isNumber = shapes.flatMap(typesOf).some((type) => type === "number" || type === "integer");
  if (isFreeText && CHOICES.has(last)) return "values";
  if (isFreeText && MOMENTS.has(last)) return "format";
  if (isNumber && MEASURES.has(last) && !UNITS.test(tool.description)) return "unit";
  return MEANINGLESS.test(name) && "meaning";
}

function isExplained({ path, name, text, shapes }: LintParameter, tool: LintTool): boolean {
  if (text || tool.inputExamples?.some((example) => Object.hasOwn(example, name))) return true;
  const speaksForItself = shapes.some(
    (shape) => shape.description || shape.properties || shape.examples || choicesOf(shape),
  );
  if (speaksForItself) return true;
  if (path.length > 1 && hasName(descriptionAt(tool, path.slice(0, 1)) ?? "", name)) return true;
  // A plain word, such as "status", counts only where it is written as a name.
  const forms = wordsOf(name).length > 1 ? [name] : [`${name}:`, `${name} (`, `${name}=`];
  return [...forms, ...[..."'\"`"].map((quote) => quote + name + quote)].some((form) =>
    tool.description.includes(form),
  );
}
