const SEPARATOR = /(, |[-:/@_#])/;
/** Fewer different values say too little about a length or a fixed prefix. */
const FEWEST_FOR_DETAIL = 3;

/** Plain character classes, which strict modes and grammar-based servers all take. */
function classOf(parts: string[], isDetailed: boolean): string {
  const lengths = new Set(parts.map(({ length }) => length));
  const count = isDetailed && lengths.size === 1 ? `{${parts[0]?.length}}` : "+";
  if (parts.every((part) => /^\d+$/.test(part))) return `[0-9]${count}`;
  if (isDetailed && parts.every((part) => /^[A-Z]+$/.test(part))) return `[A-Z]${count}`;
  // Without the quote, a server that enforces the pattern can let the model write past the string's end.
  return '[^,"]+';
}

/** A pattern that all these values match, if they share a shape, as dates, codes and "City, State" do. */
export function patternOf(values: string[]): string | undefined {
  const distinct = [...new Set(values)];
  const rows = distinct.map((value) => value.split(SEPARATOR));
  const [first] = rows;
  const isAlike = (row: string[]): boolean =>
    row.length === first?.length && row.every((part, at) => at % 2 === 0 || part === first[at]);
  if (!first || distinct.length < 2 || !rows.every(isAlike)) return undefined;
  const isDetailed = distinct.length >= FEWEST_FOR_DETAIL;
  const column = (at: number): string[] => rows.map((row) => row[at] ?? "");
  const parts = first.map((part, at) => (at % 2 === 1 ? part : classOf(column(at), isDetailed)));
  const pattern = `^${parts.join("")}$`;
  const isFreeText = parts.length === 1 && parts[0]?.startsWith("[^");
  const matches = new RegExp(pattern);
  return !isFreeText && distinct.every((value) => matches.test(value)) ? pattern : undefined;
}

const FORMATS = new Map([
  ["date", /^\d{4}-\d\d-\d\d$/],
  ["date-time", /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)$/],
  ["email", /^[^\s@]+@[^\s@]+\.[^\s@]+$/],
  ["uuid", /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i],
]);

/** JSON Schema's own name for what all these values are. */
export function formatOf(values: string[]): { format: string; matches: RegExp } | undefined {
  const found = [...FORMATS].find(([, matches]) => values.every((value) => matches.test(value)));
  return found && values.length > 0 ? { format: found[0], matches: found[1] } : undefined;
}
