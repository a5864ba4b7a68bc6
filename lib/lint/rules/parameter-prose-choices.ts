import { parametersOf } from "@/lib/schema/parameters";
import { choicesOf, typesOf } from "@/lib/schema/walk";
import { code, listed } from "@/lib/utils/phrases";
import { shapesWithItems } from "../parameter-shapes";
import { eachTool, type LintRule } from "../rule";

const QUOTED = "(?:'[^'\\n:.]{1,30}'|\"[^\"\\n:.]{1,30}\"|`[^`\\n:.]{1,30}`)";
const ITEM = `(?:${QUOTED}|[\\w-]+)(?: \\(default\\))?`;
const LIST = `${ITEM}(?:(?:,? (?:or|and) |, ?| ?\\| ?)${ITEM})+`;
const ALTERNATIVES = `${ITEM}(?:, ${ITEM})*,? or ${ITEM}|${ITEM}(?: ?\\| ?${ITEM})+`;
const ENDS = "(?=\\s*(?:[.;)\\]]|$))";
const LIST_INTRO =
  "one of(?: the following)?|either|(?:valid|allowed|possible|accepted|supported|available) \\w+(?: are)?|(?:options|choices)(?: are)?|choose from";

const SURE = [
  `\\b(?:${LIST_INTRO}):? [[(]?(${LIST})${ENDS}`,
  `(?<!(?:from|by|with|see|of) |', |", )(${QUOTED}(?:, ${QUOTED})*,? or ${QUOTED})`,
  `(?:must be|can be|:) (${QUOTED}(?:, ${QUOTED})+)${ENDS}`,
  `(?:must be|can be|:) (${ALTERNATIVES})${ENDS}`,
].map((pattern) => new RegExp(pattern, "i"));
const LIKELY = new RegExp(`(?:^|\\()(${ALTERNATIVES})${ENDS}`);

const OPEN_ENDED = /\b(e\.?g|examples?|instance|such as|like|etc|includ\w+|separated)\b|\.\.\./i;
/** "Either name or id" says what kind of value it is, not which. */
const VALUE_KINDS =
  /(^|[ ,])(name|username|id|email|url|path|title|number|sha|slug|YYYY\S*)($|[ ,])/i;
/** The choices come early, and a bound keeps the search linear. */
const READ_LENGTH = 600;

export const parameterProseChoices: LintRule = {
  id: "parameter-prose-choices",
  why: "Providers can enforce an enum, and validation checks it. Neither happens for choices in a description.",
  howToFix: "Declare the choices: `z.enum([...])`, or `enum` in JSON Schema.",
  check: eachTool(({ name, inputSchema }) => {
    const parameters = parametersOf(inputSchema);
    const isSibling = (word: string): boolean =>
      parameters.some(({ path }) => path.at(-1) === word);
    const found = parameters.flatMap(({ path, description, schema }) => {
      const listing = choicesIn(description.slice(0, READ_LENGTH));
      if (
        !listing ||
        listing.choices.match(/\w+/g)?.some((word) => word.includes("_") && isSibling(word))
      )
        return [];
      const shapes = shapesWithItems(schema, inputSchema);
      const isFreeText =
        shapes.some((shape) => typesOf(shape).includes("string")) &&
        !shapes.some((shape) => choicesOf(shape) || shape.pattern);
      return isFreeText ? [{ ...listing, path }] : [];
    });
    if (found.length === 0) return undefined;
    const where = found.map(({ path, choices }) => `${code(path.join("."))} (${choices})`);
    return {
      severity: found.some(({ isSure }) => isSure) ? "warning" : "note",
      message: `${code(name)} lists choices only in prose for ${listed(where)}.`,
    };
  }),
};

function choicesIn(description: string): { choices: string; isSure: boolean } | undefined {
  if (!/,|\bor\b|\|/.test(description) || OPEN_ENDED.test(description)) return undefined;
  for (const pattern of [...SURE, LIKELY]) {
    const choices = description.match(pattern)?.[1];
    if (choices && !VALUE_KINDS.test(choices)) return { choices, isSure: pattern !== LIKELY };
  }
  return undefined;
}
