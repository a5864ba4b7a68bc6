const MONTHS =
  "january february march april may june july august september october november december".split(
    " ",
  );
const MONTH = `(?:${MONTHS.map((month) => `${month.slice(0, 3)}(?:${month.slice(3)})?`).join("|")})\\b\\.?`;
const DAY = "\\d{1,2}(?:st|nd|rd|th)?";

export const DATE = new RegExp(
  [
    "\\b\\d{4}[-/.]\\d\\d?[-/.]\\d\\d?(?:T[\\d:.]+(?:Z|[+-][\\d:]+)?)?",
    "\\b\\d\\d?/\\d\\d?/\\d{4}\\b",
    `\\b${MONTH} (?:the )?${DAY}\\b(?:,? \\d{4}\\b)?`,
    `\\b${DAY} (?:of )?${MONTH}(?:,? \\d{4}\\b)?`,
    "\\b(?:today|tomorrow|yesterday)\\b",
  ].join("|"),
  "gi",
);

/** Gives YYYY-MM-DD if the text is an unambiguous date. The matcher has no clock, so "tomorrow" is left as it is. */
export function isoDate(text: string): string {
  const numbers: string[] = text.match(/\d+/g) ?? [];
  const year = numbers.find((number) => number.length === 4);
  if (!year || /T\d/.test(text)) return text;
  const named = MONTHS.findIndex((month) => text.toLowerCase().includes(month.slice(0, 3)));
  if (named < 0 && numbers[0] !== year) return text;
  const parts = named < 0 ? numbers : [year, String(named + 1), ...numbers.slice(0, 1)];
  return parts.map((part) => part.padStart(2, "0")).join("-");
}
