import type { Json } from "@/lib/domain/json";
import { asText } from "@/lib/utils/json";
import type { Attributes } from "./span";

/** The value of the first of these attributes that is set. */
export function firstOf(attributes: Attributes, names: string[]): Json | undefined {
  for (const name of names) {
    const value = attributes.get(name);
    if (value !== undefined && value !== null && value !== "") return value;
  }
  return undefined;
}

export function firstText(attributes: Attributes, names: string[]): string {
  return asText(firstOf(attributes, names) ?? "");
}

/** Deeper than any convention goes. Longer names are left out. */
const MAX_SEGMENTS = 12;

function nest(entries: [path: string[], value: Json][]): Json {
  const children = new Map<string, typeof entries>();
  for (const [[key, ...rest], value] of entries) {
    if (key === undefined) return value;
    if (!children.get(key)?.push([rest, value])) children.set(key, [[rest, value]]);
  }
  const fields = [...children].map(([key, inner]) => [key, nest(inner)] as const);
  return fields.every(([key]) => /^\d+$/.test(key))
    ? fields.sort(([a], [b]) => Number(a) - Number(b)).map(([, value]) => value)
    : Object.fromEntries(fields);
}

/** The list that attributes such as `NAME.0.role` and `NAME.1.tool_calls.0.id` spell out. */
export function unflatten(attributes: Attributes, name: string): Json[] {
  const prefix = `${name}.`;
  const entries: [string[], Json][] = [];
  for (const [key, value] of attributes) {
    if (!key.startsWith(prefix)) continue;
    const path = key.slice(prefix.length).split(".");
    if (/^\d+$/.test(path[0] ?? "") && path.length <= MAX_SEGMENTS) entries.push([path, value]);
  }
  return [nest(entries)].flat();
}
