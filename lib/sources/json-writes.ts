import type { Json } from "@/lib/domain/json";
import { atPath, canonicalJson, isObject } from "@/lib/utils/json";

/** If `value` is undefined, the value at the path is removed. */
export type Write = { steps: string[]; value?: Json };

/** The smallest writes that turn one schema into another. A list of plain values is written whole. */
export function writesBetween(before: Json | undefined, after: Json | undefined): Write[] {
  if (before === after) return [];
  if (before === undefined || after === undefined) return [{ steps: [], value: after }];
  if (canonicalJson(before) === canonicalJson(after)) return [];
  const areBranches =
    Array.isArray(before) &&
    Array.isArray(after) &&
    before.length === after.length &&
    [...before, ...after].every(isObject);
  if (!areBranches && !(isObject(before) && isObject(after))) return [{ steps: [], value: after }];
  // Additions go first, so that no object is empty on the way.
  const keys = new Set([...Object.keys(after as object), ...Object.keys(before as object)]);
  return [...keys].flatMap((key) =>
    writesBetween(atPath(before, [key]), atPath(after, [key])).map(({ steps, value }) => ({
      steps: [key, ...steps],
      value,
    })),
  );
}
