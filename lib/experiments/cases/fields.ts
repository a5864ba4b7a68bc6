import { distance } from "fastest-levenshtein";
import type { Json, JsonObject } from "@/lib/domain/json";
import { InputError } from "@/lib/utils/errors";

/** A case's fields, with the names that files give them, in any case and with any separators. */
export const FIELDS = {
  id: ["id"],
  prompt: ["prompt", "question", "query", "input"],
  history: ["history", "messages", "conversation"],
  system: ["system"],
  expect: ["expect", "expected", "tool", "tools", "expectedtool", "expectedtools"],
  arguments: ["arguments", "args", "expectedarguments"],
  ordered: ["ordered"],
  allowed: ["allowed"],
  forbidden: ["forbidden"],
  answer: ["answer"],
  labelledBy: ["labelledby", "labeledby"],
  group: ["group"],
};
type Field = keyof typeof FIELDS;
export type Fields = Partial<Record<Field, Json>>;

const BY_NAME = new Map(
  Object.entries(FIELDS).flatMap(([field, names]) => names.map((name) => [name, field as Field])),
);

const plain = (name: string): string => name.replace(/[\s_-]/g, "").toLowerCase();

export function fieldNamed(name: string): Field | undefined {
  return BY_NAME.get(plain(name));
}

/** Other fields are the user's own notes, unless one looks like a slip that would weaken the case. */
export function fieldsOf(row: JsonObject): Fields {
  const fields: Fields = {};
  for (const [name, value] of Object.entries(row)) {
    const field = fieldNamed(name);
    if (field && value !== null) fields[field] ??= value;
    const meant = field
      ? undefined
      : Object.keys(FIELDS).find(
          (each) => each.length > 5 && distance(plain(each), plain(name)) === 1,
        );
    if (meant) throw new InputError(`There is no field "${name}". Did you mean "${meant}"?`);
  }
  return fields;
}
