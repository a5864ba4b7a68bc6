export function wordSet(words: string): Set<string> {
  return new Set(words.trim().split(/\s+/));
}

export const FILLERS = wordSet("a an the of");

/** Word order matters around these. "2" is "to", as in `csv2json`. */
export const DIRECTIONS = wordSet("to into from by per for in on with as over vs 2");

const IRREGULAR = new Map([
  ["people", "person"],
  ["children", "child"],
  ["indices", "index"],
  ["analyses", "analysis"],
  ["criteria", "criterion"],
  ["matrices", "matrix"],
  ["caches", "cache"],
  ["movies", "movie"],
  ["cookies", "cookie"],
]);
const NOT_PLURAL = wordSet("news series alias canvas https dns sms aws gps ios has does this its");

/** Unlike a stem, it keeps `stage` apart from `staged` and `general` from `generate`. */
export function singular(word: string): string {
  if (word.length < 3 || NOT_PLURAL.has(word)) return word;
  const irregular = IRREGULAR.get(word);
  if (irregular) return irregular;
  if (!word.endsWith("s") || /(ss|sis|xis|(stat|b|vir|camp|foc|radi|o)us)$/.test(word)) return word;
  if (/..ies$/.test(word)) return `${word.slice(0, -3)}y`;
  return word.slice(0, /(ss|x|ch|sh|status|alias|^bus)es$/.test(word) ? -2 : -1);
}

/** Words that make a name longer and add no information. */
export const PADDING = wordSet(`
  data info information detail record object item entry result response content tool function func
  fn api helper util handler action v version new old legacy alt advanced basic simple enhanced
  extended ex full all impl internal final copy
`);
