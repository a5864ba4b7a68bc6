import type { Json } from "@/lib/domain/json";
import { isObject } from "@/lib/utils/json";

/** Nothing, blank text, or a wrapper around nothing, such as `{ "items": [], "total": 0 }`. */
export function isEmptyResult(value: Json): boolean {
  if (typeof value === "string")
    return value.length < 100 && /^\s*(?:\[\s*\]|\{\s*\}|null)?\s*$/.test(value);
  if (Array.isArray(value)) return value.length === 0;
  if (!isObject(value)) return value === null;
  const fields = Object.values(value);
  const holdsNothing = (field: Json): boolean =>
    field === 0 || field === false || isEmptyResult(field);
  return fields.every(holdsNothing) && (fields.length === 0 || fields.some(isEmptyResult));
}
