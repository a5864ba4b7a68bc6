/** The weights of a query's approximate matches. A word's own stem has the weight 1. */
const SYNONYM_WEIGHT = 0.3;
const NGRAM_WEIGHT = 0.4;
const NGRAM_LENGTH = 4;

/** Runs of letters, which catch typos and run-together names. Marked with `#`, so that none equals a stem. */
export function ngramsOf(word: string): string[] {
  const padded = `<${word}>`;
  const length = padded.length - NGRAM_LENGTH + 1;
  return Array.from({ length }, (_, at) => `#${padded.slice(at, at + NGRAM_LENGTH)}`);
}

/** The terms to look for, each with its weight. */
export function queryTerms(
  words: string[],
  stemOf: (word: string) => string,
  synonymsOf: (stem: string) => string[],
): Map<string, number> {
  const terms = new Map<string, number>();
  for (const word of new Set(words)) {
    const stem = stemOf(word);
    terms.set(stem, 1);
    for (const synonym of synonymsOf(stem))
      if (!terms.has(synonym)) terms.set(synonym, SYNONYM_WEIGHT);
    const ngrams = ngramsOf(word);
    for (const ngram of ngrams) terms.set(ngram, NGRAM_WEIGHT / Math.sqrt(ngrams.length));
  }
  return terms;
}
