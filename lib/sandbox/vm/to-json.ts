import type { Json } from "@/lib/domain/json";
import { LIMITS } from "@/lib/domain/limits";
import { escapeKey, numberFrom } from "@/lib/utils/json";

/** Converts a value as `JSON.stringify` does, but also handles maps, sets, errors and cycles. */
export function toJson(value: unknown, parents: unknown[] = []): Json {
  if (typeof value === "bigint") return numberFrom(String(value));
  if (typeof value === "number") return Number.isFinite(value) ? value : null;
  if (typeof value === "string" || typeof value === "boolean") return value;
  if (typeof value !== "object" || value === null) return null;
  if (parents.includes(value)) return "[Circular]";
  if (parents.length > LIMITS.nesting) {
    throw new RangeError(`The value is nested more than ${LIMITS.nesting} levels deep.`);
  }
  parents.push(value);
  const json = objectToJson(value, parents);
  parents.pop();
  return json;
}

// Plain loops: QuickJS has no JIT, and a result may have a million members.
function objectToJson(value: object, parents: unknown[]): Json {
  if ("toJSON" in value && typeof value.toJSON === "function")
    return toJson(value.toJSON(), parents);
  if (Array.isArray(value) || value instanceof Set) {
    return Array.from(value, (item) => toJson(item, parents));
  }
  let members = value as Record<string, unknown>;
  if (value instanceof Map) members = Object.fromEntries(value);
  else if (value instanceof Error) members = { ...value, name: value.name, message: value.message };
  // Spreading keeps a member named `__proto__` as an ordinary property.
  const json = { ...members };
  let hasOurKey = false;
  for (const key in json) {
    if (key[0] === "$" && escapeKey(key) !== key) hasOurKey = true;
    const item = json[key];
    if (typeof item === "string" || typeof item === "boolean") continue;
    if (item === undefined || typeof item === "function") delete json[key];
    else json[key] = toJson(item, parents);
  }
  if (!hasOurKey) return json as Json;
  return Object.fromEntries(
    Object.entries(json).map(([key, item]) => [escapeKey(key), item as Json]),
  );
}
