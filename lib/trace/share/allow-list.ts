type Scalar = string | number | boolean | null | undefined;

/**
 * How one field is shared. Only scalars and lists of them can use "keep": an object needs
 * a function, which is normally its own allow-list. Only an optional field can be dropped.
 */
type Rule<Field> =
  | ([Field] extends [Scalar | Scalar[]] ? "keep" : never)
  | (undefined extends Field ? "drop" : never)
  | ((field: Exclude<Field, undefined>) => Field);

/** A rule for every field, so a new field does not compile until it has been given one. */
export type AllowList<Value> = { [Key in keyof Value & string]: Rule<Value[Key]> };

/** Copies a value by its allow-list. A field that the type does not declare is never copied. */
export function allow<Value extends object>(value: Value, list: NoInfer<AllowList<Value>>): Value {
  const copy: Record<string, unknown> = {};
  for (const [key, rule] of Object.entries<unknown>(list)) {
    const field = value[key as keyof Value];
    if (field === undefined || rule === "drop") continue;
    const shared = typeof rule === "function" ? rule(field) : field;
    if (shared !== undefined) copy[key] = shared;
  }
  return copy as Value;
}

/** The rule for an object that has an allow-list of its own. */
export function fields<Value extends object>(
  list: NoInfer<AllowList<Value>>,
): (value: Value) => Value {
  return (value) => allow(value, list);
}

/** The rule for a list. */
export function each<Item>(rule: (item: Item) => Item): (items: Item[]) => Item[] {
  return (items) => items.map((item) => rule(item));
}

/** The rule for data with no fixed fields, such as a JSON Schema, or with nothing private in it. */
export function whole<Value>(value: Value): Value {
  return value;
}

/** The rule for a list of objects that have an allow-list of their own. */
export function listOf<Item extends object>(
  list: NoInfer<AllowList<Item>>,
): (items: Item[]) => Item[] {
  return each(fields<Item>(list));
}
