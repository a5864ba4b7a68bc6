const MOST_LISTED = 6;

export function code(text: string): string {
  return `\`${text}\``;
}

/** "a, b and c", cut short when there are many. */
export function listed(items: string[]): string {
  const shown =
    items.length > MOST_LISTED
      ? [...items.slice(0, MOST_LISTED - 1), `${items.length - MOST_LISTED + 1} more`]
      : items;
  return shown.length > 1 ? `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}` : shown.join("");
}

export function named(things: { name: string }[]): string {
  return listed(things.map(({ name }) => code(name)));
}

/** The word that agrees with the number of items. */
export function agree(items: unknown[], one: string, many: string): string {
  return items.length === 1 ? one : many;
}

export function plural(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function megabytes(bytes: number): string {
  return `${(bytes / 2 ** 20).toLocaleString("en", { maximumFractionDigits: 1 })} MB`;
}
