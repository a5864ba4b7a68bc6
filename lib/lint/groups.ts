/** Items that share a key. Looking names up by key keeps the rules from comparing every pair. */
export function groupsBy<Item>(items: Item[], keysOf: (item: Item) => string[]): Item[][] {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    for (const key of new Set(keysOf(item))) {
      const group = groups.get(key);
      if (group) group.push(item);
      else groups.set(key, [item]);
    }
  }
  return [...groups.values()].filter((group) => group.length > 1);
}

export function differ<Item>(items: Item[], keyOf: (item: Item) => string): boolean {
  return new Set(items.map(keyOf)).size > 1;
}
