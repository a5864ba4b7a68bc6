import type { Json } from "@/lib/domain/json";
import { LIMITS } from "@/lib/domain/limits";

/** As `JSON.stringify` would send a value, but it loses no map, set or error and takes cycles. */
export function toJson(value: unknown, parents: unknown[] = []): Json {
  if (typeof value === "bigint") {
    return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  }
  if (typeof value === "number") return Number.isFinite(value) ? value : null;
  if (typeof value === "string" || typeof value === "boolean") return value;
  if (typeof value !== "object" || value === null) return null;
  if (parents.includes(value)) return "[Circular]";
  if (parents.length > LIMITS.nesting) {
    throw new RangeError(`The value is nested more than ${LIMITS.nesting} levels deep.`);
  }
  const path = [...parents, value];
  const inner = (item: unknown): Json => toJson(item, path);
  if ("toJSON" in value && typeof value.toJSON === "function") return inner(value.toJSON());
  if (Array.isArray(value) || value instanceof Set) return Array.from(value, inner);
  const own =
    value instanceof Error ? { ...value, name: value.name, message: value.message } : value;
  const entries = own instanceof Map ? [...own] : Object.entries(own);
  return Object.fromEntries(
    entries
      .filter(([, item]) => item !== undefined && typeof item !== "function")
      .map(([key, item]) => [String(key), inner(item)]),
  );
}
