import type { Json, JsonObject } from "@/lib/domain/json";
import type { Parameter } from "@/lib/schema/parameters";
import { asText, fromText } from "@/lib/utils/json";

/** The values to pick from, where the parameter has a fixed set. */
export function choicesOf({ type, schema }: Parameter): Json[] | undefined {
  if (Array.isArray(schema.enum)) return schema.enum;
  return type === "boolean" ? [true, false] : undefined;
}

export function takesText({ type }: Parameter): boolean {
  return type === "string" || type === "string | null";
}

/** An empty field is left out. Text that does not parse is sent as text, for validation to judge. */
export function valueOfField(parameter: Parameter, text: string): Json | undefined {
  if (text === "") return undefined;
  const choice = choicesOf(parameter)?.find((value) => asText(value) === text);
  if (choice !== undefined) return choice;
  return takesText(parameter) ? text : fromText(text);
}

export function withArgument(
  values: JsonObject,
  name: string,
  value: Json | undefined,
): JsonObject {
  if (value !== undefined) return { ...values, [name]: value };
  return Object.fromEntries(Object.entries(values).filter(([key]) => key !== name));
}
