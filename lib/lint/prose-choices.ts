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
/** "If it is a checkbox, give `true` or `false`" holds for some calls only. */
const CONDITIONAL = /(?<=^|[.!?]\s)(If|When)\b.*?(\.\s|$)/g;
const ITEMS = new RegExp(ITEM, "g");

/** The choices that a parameter's description lists. `isSure`: its words say that they are all. */
export function choicesIn(text: string): { values: string[]; isSure: boolean } | undefined {
  if (!/,|\bor\b|\|/.test(text) || OPEN_ENDED.test(text)) return undefined;
  const unconditional = text.replace(CONDITIONAL, "");
  for (const pattern of [...SURE, LIKELY]) {
    const choices = unconditional.match(pattern)?.[1];
    if (!choices || VALUE_KINDS.test(choices)) continue;
    const values = (choices.match(ITEMS) ?? [])
      .filter((item) => item !== "or" && item !== "and")
      .map((item) => item.replace(/ \(default\)$/, "").replace(/^['"`]|['"`]$/g, ""));
    return { values: [...new Set(values)], isSure: pattern !== LIKELY };
  }
  return undefined;
}
