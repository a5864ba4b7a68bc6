import { parametersOf } from "@/lib/schema/parameters";
import { choicesOf, typesOf } from "@/lib/schema/walk";
import { code, listed } from "@/lib/utils/phrases";
import { formsOf } from "../forms";
import { eachTool, type Rule } from "../rule";

const QUOTED = "(?:'[^'\\n:.]{1,30}'|\"[^\"\\n:.]{1,30}\"|`[^`\\n:.]{1,30}`)";
const ITEM = `(?:${QUOTED}|[\\w-]+)(?: \\(default\\))?`;
const LIST = `${ITEM}(?:(?:,? (?:or|and) |, ?| ?\\| ?)${ITEM})+`;
const ALTERNATIVES = `${ITEM}(?:, ${ITEM})*,? or ${ITEM}|${ITEM}(?: ?\\| ?${ITEM})+`;
const ENDS = "(?=\\s*(?:[.;)\\]]|$))";
const ANNOUNCES =
  "one of(?: the following)?|either|(?:valid|allowed|possible|accepted|supported|available) \\w+(?: are)?|(?:options|choices)(?: are)?|choose from";

const SURE = [
  `\\b(?:${ANNOUNCES}):? [[(]?(${LIST})${ENDS}`,
  `(?<!(?:from|by|with|see|of) |', |", )(${QUOTED}(?:, ${QUOTED})*,? or ${QUOTED})`,
  `(?:must be|can be|:) (${QUOTED}(?:, ${QUOTED})+)${ENDS}`,
  `(?:must be|can be|:) (${ALTERNATIVES})${ENDS}`,
].map((pattern) => new RegExp(pattern, "i"));
const LIKELY = new RegExp(`(?:^|\\()(${ALTERNATIVES})${ENDS}`);

const OPEN_ENDED = /\b(e\.?g|examples?|instance|such as|like|etc|includ\w+|separated)\b|\.\.\./i;
/** "Either name or id" says what kind of value it is, not which. */
const KINDS = /(^|[ ,])(name|username|id|email|url|path|title|number|sha|slug|YYYY\S*)($|[ ,])/i;
/** The choices come early, and a bound keeps the search linear. */
const READ_LENGTH = 600;

export const parameterProseChoices: Rule = {
  id: "parameter-prose-choices",
  why: "Providers hold a model to an enum, and validation checks it. Prose does neither.",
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
      const forms = formsOf(schema, inputSchema);
      const isFreeText =
        forms.some((form) => typesOf(form).includes("string")) &&
        !forms.some((form) => choicesOf(form) || form.pattern);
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
    if (choices && !KINDS.test(choices)) return { choices, isSure: pattern !== LIKELY };
  }
  return undefined;
}
