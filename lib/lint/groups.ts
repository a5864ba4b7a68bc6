import { groupBy } from "@/lib/utils/collections";

/** Items that share a key. Looking names up by key keeps the rules from comparing every pair. */
export function groupsSharingKey<Item>(items: Item[], keysOf: (item: Item) => string[]): Item[][] {
  const pairs = items.flatMap((item) => [...new Set(keysOf(item))].map((key) => ({ key, item })));
  return [...groupBy(pairs, ({ key }) => key).values()]
    .filter((group) => group.length > 1)
    .map((group) => group.map(({ item }) => item));
}

export function differ<Item>(items: Item[], keyOf: (item: Item) => string): boolean {
  return new Set(items.map(keyOf)).size > 1;
}
