import type { EditOf } from "@/lib/domain/edit";
import type { Json, JsonObject } from "@/lib/domain/json";
import { withoutUndefined } from "@/lib/utils/collections";
import { atPath, isObject } from "@/lib/utils/json";
import { placesOfParameter, rewriteAt } from "./describe-parameter";
import { flatten, shapesOf } from "./shapes";
import { listOf, requiredOf, typesOf } from "./walk";

export type ConstrainEdit = EditOf<"constrain-parameter">;
export type Constraints = Pick<ConstrainEdit, "required" | Keyword>;
export type Keyword = NonNullable<ConstrainEdit["remove"]>[number];

/** These limit single values, so on a list they go on its items. */
export const VALUE_KEYWORDS = ["enum", "pattern", "format"] as const;
export const KEYWORDS = ["default", ...VALUE_KEYWORDS] as const;

export function touches(edit: ConstrainEdit, keyword: Keyword): boolean {
  return edit[keyword] !== undefined || (edit.remove?.includes(keyword) ?? false);
}

/** The shapes of a parameter's single values: without `null`, and through lists. */
export function valueShapesOf(node: Json | undefined, root: JsonObject, depth = 0): JsonObject[] {
  return shapesOf(node, root).flatMap((shape): JsonObject[] => {
    if (isObject(shape.items) && depth < MAX_DEPTH)
      return valueShapesOf(shape.items, root, depth + 1);
    return isNull(shape) ? [] : [shape];
  });
}

/** A recursive type is followed no further. */
const MAX_DEPTH = 4;

const isNull = (node: JsonObject): boolean => typesOf(node).join() === "null";

/** As in Zod, a parameter with a default is optional, and a required one has no default. */
export function withImplied(edit: ConstrainEdit): ConstrainEdit {
  if (edit.default !== undefined) return { ...edit, required: edit.required ?? false };
  return edit.required ? { ...edit, remove: [...(edit.remove ?? []), "default"] } : edit;
}

function withKeywords(node: JsonObject, edit: ConstrainEdit, keywords: Keyword[]): JsonObject {
  const changed = keywords.filter((keyword) => touches(edit, keyword));
  const values = Object.fromEntries(changed.map((keyword) => [keyword, edit[keyword]]));
  return withoutUndefined({ ...node, ...values }) as JsonObject;
}

function limitValues(
  given: JsonObject,
  root: JsonObject,
  edit: ConstrainEdit & { zod?: 3 | 4 },
  depth = 0,
): JsonObject {
  // A definition may be shared with other parameters, so this one gets a copy.
  const node = flatten(given, root);
  if (isNull(node) || depth > MAX_DEPTH) return given;
  const inner = (child: Json): Json =>
    isObject(child) ? limitValues(child, root, edit, depth + 1) : child;
  if (isObject(node.items)) return { ...node, items: inner(node.items) };
  const union = ["anyOf", "oneOf"].find((keyword) => node[keyword] !== undefined);
  const branches = listOf(union && node[union]);
  if (union && branches.filter((one) => !isNull(flatten(one, root))).length === 1) {
    return { ...node, [union]: branches.map(inner) };
  }
  const base = edit.zod && edit.enum ? asZodEnum(node) : { ...node };
  // Zod 4 writes a format with a pattern of its own.
  if (edit.zod === 4 && node.format && touches(edit, "format")) delete base.pattern;
  const limited = withKeywords(base, edit, [...VALUE_KEYWORDS]);
  if (touches(edit, "enum")) delete limited.const;
  const staysNullable = edit.enum && typesOf(node).includes("null") && !edit.enum.includes(null);
  return staysNullable ? { ...limited, enum: [...listOf(limited.enum), null] } : limited;
}

/** The schema with a parameter's keywords set or removed. With `zod`, as that version would then write it. */
export function constrainParameter(
  root: JsonObject,
  given: ConstrainEdit,
  zod?: 3 | 4,
): JsonObject {
  const edit = { ...withImplied(given), zod };
  const name = edit.path.at(-1) ?? "";
  const limitsValues = VALUE_KEYWORDS.some((keyword) => touches(edit, keyword));

  function constrain(parent: JsonObject): JsonObject {
    const old = atPath(parent, ["properties", name]);
    const node = isObject(old) ? old : {};
    const field = withKeywords(limitsValues ? limitValues(node, root, edit) : node, edit, [
      "default",
    ]);
    const result: JsonObject = {
      ...parent,
      properties: { ...(parent.properties as JsonObject), [name]: field },
    };
    const required = requiredOf(parent);
    if (edit.required === undefined || edit.required === required.includes(name)) return result;
    result.required = edit.required ? [...required, name] : required.filter((one) => one !== name);
    if (result.required.length === 0) delete result.required;
    return result;
  }

  return placesOfParameter(root, edit.path).reduce(
    (schema, steps) =>
      rewriteAt(schema, steps.slice(0, -2), (parent) => constrain(parent as JsonObject)),
    root,
  );
}

/** One edit that does what the two do in turn. */
export function combineConstraints(earlier: ConstrainEdit, later: ConstrainEdit): ConstrainEdit {
  const [first, second] = [withImplied(earlier), withImplied(later)];
  const combined = { ...first, required: second.required ?? first.required };
  for (const keyword of KEYWORDS) {
    if (touches(second, keyword)) Object.assign(combined, { [keyword]: second[keyword] });
  }
  const remove = KEYWORDS.filter(
    (keyword) =>
      combined[keyword] === undefined && [first, second].some((edit) => touches(edit, keyword)),
  );
  return withoutImplied({ ...combined, remove });
}

/** The shortest edit with the same effect. */
export function withoutImplied(edit: ConstrainEdit): ConstrainEdit {
  const remove = edit.remove?.filter((keyword) => keyword !== "default" || !edit.required);
  return withoutUndefined({
    ...edit,
    required: edit.default === undefined ? edit.required : edit.required || undefined,
    remove: remove?.length ? remove : undefined,
  });
}

const BOUNDS = /^((min|max)(imum|Length)|exclusiveM\w+|multipleOf|format|pattern)$/;

/** In Zod an enum is a type of its own, without the checks of the type that it replaces. */
function asZodEnum(node: JsonObject): JsonObject {
  const kept = Object.entries(node).filter(([keyword]) => !BOUNDS.test(keyword));
  const type = [node.type ?? []].flat().map((one) => (one === "integer" ? "number" : one));
  return {
    ...Object.fromEntries(kept),
    ...(type.length > 0 && { type: type.length > 1 ? type : (type[0] ?? null) }),
  };
}
