/** Keeps a statement under both databases' limits on parameters. */
const ROWS_PER_STATEMENT = 500;

export function chunks<Item>(items: Item[], size: number = ROWS_PER_STATEMENT): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  );
}
