/** The first of `name(1)`, `name(2)`, … that is not taken. */
export function freeName(
  taken: { has: (name: string) => boolean },
  name: (attempt: number) => string,
): string {
  let attempt = 1;
  while (taken.has(name(attempt))) attempt++;
  return name(attempt);
}
