export function code(text: string): string {
  return `\`${text}\``;
}

/** "a, b and c", shortened when there are more than `most`. */
export function listed(items: string[], conjunction: "and" | "or" = "and", most = 6): string {
  const shown =
    items.length > most ? [...items.slice(0, most - 1), `${items.length - most + 1} more`] : items;
  if (shown.length < 2) return shown.join("");
  return `${shown.slice(0, -1).join(", ")} ${conjunction} ${shown.at(-1)}`;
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

/** A size that would round to 0 MB is given in kB. */
export function megabytes(bytes: number): string {
  if (bytes < 2 ** 20 / 10) return `${Math.ceil(bytes / 2 ** 10)} kB`;
  return `${(bytes / 2 ** 20).toLocaleString("en", { maximumFractionDigits: 1 })} MB`;
}

/** The first words of a text, as the start of a file's name. */
export function fileStem(text: string, fallback: string): string {
  return (
    text
      .toLowerCase()
      .match(/[a-z0-9]{1,20}/g)
      ?.slice(0, 8)
      .join("-") ?? fallback
  );
}
