import type { Json, JsonObject } from "@/lib/domain/json";

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The same text for equal values, whatever the order of their keys. */
export function canonicalJson(value: Json): string {
  return JSON.stringify(value, (_key, inner: Json) =>
    isObject(inner)
      ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1)))
      : inner,
  );
}

/** A value as a model or a person reads it: text stays as it is, all else becomes JSON. */
export function asText(value: Json): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** The reverse, for what a person typed or a server sent: JSON where it is that, and otherwise the text. */
export function fromText(text: string): Json {
  const parsed = parseJson(text);
  return parsed === undefined ? text : parsed;
}

export function parseJson(text: string): Json | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** What these keys and indexes lead to, if anything. */
export function atPath(root: unknown, path: (string | number)[]): Json | undefined {
  let value = root;
  for (const step of path) {
    if (Array.isArray(value)) value = value[Number(step)];
    else value = isObject(value) && Object.hasOwn(value, step) ? value[step] : undefined;
  }
  return value as Json | undefined;
}

// What providers send fits no one schema, so these read it a field at a time. Null counts as missing.

export function valueAt(root: unknown, ...path: (string | number)[]): Json | undefined {
  return atPath(root, path) ?? undefined;
}

/** Empty where there is no text. */
export function textAt(root: unknown, ...path: (string | number)[]): string {
  const value = atPath(root, path);
  return typeof value === "string" ? value : "";
}

export function listAt(root: unknown, ...path: (string | number)[]): Json[] {
  const value = atPath(root, path);
  return Array.isArray(value) ? value : [];
}
