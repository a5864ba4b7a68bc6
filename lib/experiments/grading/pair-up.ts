/**
 * Finds a maximum matching. For each item of `wanted`, it returns the matched item of `given`, if
 * any.
 */
export function pairUp<Wanted, Given>(
  wanted: Wanted[],
  given: Given[],
  fits: (wanted: Wanted, given: Given) => boolean,
): (Given | undefined)[] {
  const fitting = wanted.map((each) => given.filter((candidate) => fits(each, candidate)));
  const takenBy = new Map<Given, number>();

  // A loose expectation may have taken the only call that fits a strict one. It must then take
  // another call.
  function seat(index: number, tried: Set<Given>): boolean {
    const candidates = fitting[index] ?? [];
    const found =
      candidates.find((each) => !takenBy.has(each)) ??
      candidates.find(
        (each) => !tried.has(each) && seat(takenBy.get(each) ?? index, tried.add(each)),
      );
    if (found !== undefined) takenBy.set(found, index);
    return found !== undefined;
  }

  for (const index of wanted.keys()) seat(index, new Set());
  const pairs: (Given | undefined)[] = wanted.map(() => undefined);
  for (const [each, index] of takenBy) pairs[index] = each;
  return pairs;
}

/** Whether `given` holds all of `wanted` in that order, with any others between them. */
export function comesInOrder<Wanted, Given>(
  wanted: Wanted[],
  given: Given[],
  fits: (wanted: Wanted, given: Given) => boolean,
): boolean {
  let at = -1;
  return wanted.every((each) => {
    at = given.findIndex((candidate, index) => index > at && fits(each, candidate));
    return at >= 0;
  });
}
