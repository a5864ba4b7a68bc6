/** Items that come in the same turn of the event loop share one `commit`, which gives a result for each. */
export function batched<Item, Result>(
  commit: (items: Item[]) => Promise<Result[]>,
): (item: Item) => Promise<Result> {
  let batch: { items: Item[]; results: Promise<Result[]> } | undefined;
  return async (item) => {
    batch ??= {
      items: [],
      results: new Promise(setImmediate).then(() => {
        const items = batch?.items ?? [];
        batch = undefined;
        return commit(items);
      }),
    };
    const index = batch.items.push(item) - 1;
    return (await batch.results)[index] as Result;
  };
}
