/** As `Map.getOrInsertComputed`, which Node 20 lacks. */
export function getOrInsert<Key, Value>(map: Map<Key, Value>, key: Key, make: () => Value): Value {
  if (!map.has(key)) map.set(key, make());
  return map.get(key) as Value;
}

/** As `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Item, Key>(
  items: Item[],
  keyOf: (item: Item, index: number) => Key,
): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const [index, item] of items.entries()) {
    getOrInsert(groups, keyOf(item, index), () => []).push(item);
  }
  return groups;
}

/** As `groupBy`, where an item may belong to any number of groups. */
export function groupByEach<Item>(
  items: Item[],
  keysOf: (item: Item) => string[],
): Map<string, Item[]> {
  const pairs = items.flatMap((item) => [...new Set(keysOf(item))].map((key) => ({ key, item })));
  const groups = [...groupBy(pairs, ({ key }) => key)];
  return new Map(groups.map(([key, group]) => [key, group.map(({ item }) => item)]));
}

export function mapValues<From, To>(
  record: Record<string, From>,
  change: (value: From, key: string) => To,
): Record<string, To> {
  // The spread makes every key an own one, so that assigning `__proto__` is safe.
  const copy: Record<string, From | To> = { ...record };
  for (const key of Object.keys(copy)) copy[key] = change(copy[key] as From, key);
  return copy as Record<string, To>;
}

/** Computes each object's result once, and caches it for as long as the object lives. */
export function memoized<Key extends object, Value>(
  compute: (key: Key) => Value,
): (key: Key) => Value {
  const known = new WeakMap<Key, Value>();
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key) as Value;
  };
}

/** Must name every field of the type, optional ones too. So a new field does not compile until it is handled. */
export type EveryField<Value> = { [Key in keyof Required<Value>]: Value[Key] };

export function withoutUndefined<Value extends object>(value: Value): Value {
  return Object.fromEntries(
    Object.entries(value).filter(([, field]) => field !== undefined),
  ) as Value;
}

/** The list with the item, or without it. */
export function toggled<Item>(list: Item[], item: Item, isIn: boolean): Item[] {
  return isIn ? [...list, item] : list.filter((each) => each !== item);
}

/** One item for each key: the last with that key, in the place of the first. */
export function uniqueBy<Item>(items: Item[], keyOf: (item: Item) => unknown): Item[] {
  return [...new Map(items.map((item) => [keyOf(item), item])).values()];
}
