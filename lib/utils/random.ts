/** Numbers in [0, 1). */
export type Random = () => number;

/**
 * A stream that depends only on the seed and the labels. Each use takes its own labels,
 * so the order in which parallel work finishes cannot change what any of it draws.
 */
export function seededRandom(seed: number, ...labels: (string | number)[]): Random {
  let state = seed | 0;
  for (const character of labels.join("\0")) {
    state = Math.imul(state ^ character.charCodeAt(0), 0x01000193);
  }
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((mixed ^ (mixed >>> 15)) >>> 0) / 2 ** 32;
  };
}

export function shuffled<Item>(items: readonly Item[], random: Random): Item[] {
  return items
    .map((item) => ({ item, place: random() }))
    .sort((a, b) => a.place - b.place)
    .map(({ item }) => item);
}
