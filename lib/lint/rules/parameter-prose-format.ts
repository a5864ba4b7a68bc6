import { constrainFix } from "../fixes/constrain";
import { lintParametersOf } from "../parameter-text";
import { eachTool, type LintRule, type Symptom } from "../rule";

/** The first that matches decides. `isExact`: the text leaves the handler no other spelling. */
const FORMATS = [
  { format: "date-time", cue: /\bRFC ?3339\b|\bYYYY-MM-DDTHH:MM:SSZ/i, isExact: true },
  { format: "date", cue: /\bYYYY-MM-DD\b(?![ T]?HH)/i, isExact: true },
  { format: "date-time", cue: /\bISO[ -]?(8601 )?(date ?-?time|timestamp)/i, isExact: false },
  { format: undefined, cue: /\bISO[ -]?8601\b|\b(DD\W?MM\W?YYYY|MM\W?DD\W?YYYY|YYYY\W?MM|HH:MM)/i },
  { format: "uuid", cue: /^(the |an? )?(\w+ )?UUID\b|\(UUID\)|\bUUID format/i, isExact: false },
];
/** The format is one of several, or belongs to a part of the value. */
const OTHER_FORMS = /\b(or|ranges?|also|relative|natural|separated|qualifiers?|syntax)\b|\.\.\w/i;
const HOLDS_ANYTHING = /(value|query|filter)s?$/i;

export const parameterProseFormat: LintRule = {
  id: "parameter-prose-format",
  harm: "bad-arguments",
  why: 'Nothing checks a format that is only described, so "tomorrow" or "3/4/25" reaches the handler.',
  howToFix: "Declare it: `z.iso.date()` or `.regex()`, or `format` or `pattern` in JSON Schema.",
  check: eachTool((tool) =>
    lintParametersOf(tool).flatMap(({ path, subject, text, isFreeText }): Symptom[] => {
      const found = isFreeText && FORMATS.find(({ cue }) => cue.test(text));
      if (!found || OTHER_FORMS.test(text) || HOLDS_ANYTHING.test(subject)) return [];
      if (tool.refinements?.some((check) => check.path.join(".") === subject)) return [];
      const { format, isExact } = found;
      return [
        {
          severity: isExact ? "warning" : "note",
          subject,
          habit: "formats",
          predicate: [
            "has its format only in prose, and takes any text",
            "have their format only in prose, and take any text",
          ],
          fix: format
            ? constrainFix("Put the format in the schema", tool, path, { format })
            : undefined,
        },
      ];
    }),
  ),
};
