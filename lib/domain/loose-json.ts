import type { Json } from "./json";
import { isObject } from "./values";

// What providers send fits no one schema, so it is read a field at a time, and nothing throws.

export function parseJson(text: string): Json | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function valueAt(root: unknown, ...path: (string | number)[]): Json | undefined {
  let value = root;
  for (const key of path) {
    if (typeof key === "number") value = Array.isArray(value) ? value[key] : undefined;
    else value = isObject(value) ? value[key] : undefined;
  }
  return (value ?? undefined) as Json | undefined;
}

/** Empty where there is no text. */
export function textAt(root: unknown, ...path: (string | number)[]): string {
  const value = valueAt(root, ...path);
  return typeof value === "string" ? value : "";
}

export function listAt(root: unknown, ...path: (string | number)[]): Json[] {
  const value = valueAt(root, ...path);
  return Array.isArray(value) ? value : [];
}
