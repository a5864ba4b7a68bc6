import { groupByEach } from "@/lib/utils/collections";
/** Items that share a key. Looking names up by key keeps the rules from comparing every pair. */
export function groupsSharingKey<Item>(items: Item[], keysOf: (item: Item) => string[]): Item[][] {
  return [...groupByEach(items, keysOf).values()].filter((group) => group.length > 1);
}

export function differ<Item>(items: Item[], keyOf: (item: Item) => string): boolean {
  return new Set(items.map(keyOf)).size > 1;
}
