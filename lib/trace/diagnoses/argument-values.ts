import type { Json } from "@/lib/domain/json";
import { asText, isObject } from "@/lib/utils/json";

/** A text or a number in a call's arguments, with the name of the field that holds it. */
export type ArgumentValue = { field: string; text: string };

export function valuesIn(value: Json | undefined, field = ""): ArgumentValue[] {
  if (value === undefined || value === null || typeof value === "boolean") return [];
  if (Array.isArray(value)) return value.flatMap((item) => valuesIn(item, field));
  if (isObject(value)) return Object.entries(value).flatMap(([key, item]) => valuesIn(item, key));
  return [{ field, text: asText(value) }];
}

/** Only letters and digits, so that `A-1042` is found in "a 1042". */
export function squeezed(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "");
}
