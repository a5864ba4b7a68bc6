import type { Json, JsonObject } from "@/lib/domain/json";
import { atPath, isObject, textAt } from "@/lib/utils/json";

/** A value inside a parsed body, which can be changed in place. */
export type Field = {
  value: Json;
  /** The object or list that holds it. */
  owner: Json[] | JsonObject;
  key: string;
  /** The nearest list item that it is in, or that it is. */
  item?: { list: Json[]; value: Json };
};

const snakeCase = (key: string): string => key.replace(/[A-Z]/g, "_$&").toLowerCase();

function follow(field: Field, step: string): Field[] {
  const { value: owner, item } = field;
  if (step === "*") {
    if (!Array.isArray(owner)) return [];
    return owner.map((value, at) => ({ value, owner, key: `${at}`, item: { list: owner, value } }));
  }
  if (!isObject(owner)) return [];
  const [name = "", allowed] = step.split("=");
  if (allowed) return allowed.split("|").includes(textAt(owner, name)) ? [field] : [];
  // Gemini accepts each of its keys in snake case too.
  const key = Object.hasOwn(owner, name) ? name : snakeCase(name);
  const value = atPath(owner, [key]);
  return value === undefined ? [] : [{ value, owner, key, item }];
}

/**
 * Finds the values at each of the paths. In a path, `*` stands for every item of a list, and
 * `type=a|b` keeps only the objects whose `type` is `a` or `b`.
 */
export function findFields(root: Json, paths: string[]): Field[] {
  return paths.flatMap((path) =>
    path
      .split(".")
      .reduce<Field[]>(
        (fields, step) => fields.flatMap((field) => follow(field, step)),
        [{ value: root, owner: [root], key: "0" }],
      ),
  );
}

export type TextField = Field & { value: string };

export function findTexts(root: Json, paths: string[]): TextField[] {
  return findFields(root, paths).filter(
    (field): field is TextField => typeof field.value === "string",
  );
}

export function setField({ owner, key }: Field, value: Json): void {
  Object.assign(owner, { [key]: value });
}

/** Removes the list item that holds the field or, outside a list, only the field. */
export function removeField({ owner, key, item }: Field): void {
  if (item) item.list.splice(item.list.indexOf(item.value), 1);
  else Reflect.deleteProperty(owner, key);
}
