import type { Json } from "@/lib/domain/json";
import { typeOf } from "@/lib/schema/walk";
import { stemsOf } from "@/lib/similarity/words";
import { isObject } from "@/lib/utils/json";
import { argumentsOf, type PastCall } from "./read-turn";
import type { Slot } from "./slots";

const MAX_DEPTH = 4;

/** A value for the slot from the first of these calls, or its result, that has a field of that name. */
export function recall(slot: Slot, pastCalls: PastCall[]): Json | undefined {
  for (const { call, result } of pastCalls) {
    if (result.isError) continue;
    const context = stemsOf(call.name);
    const value =
      fieldFor(slot, argumentsOf(call), context, 0) ?? fieldFor(slot, result.content, context, 0);
    if (value !== undefined) return value;
  }
  return undefined;
}

/** Of a list, only the first item is read. */
function fieldFor(
  slot: Slot,
  value: Json | undefined,
  context: string[],
  depth: number,
): Json | undefined {
  if (depth > MAX_DEPTH) return undefined;
  if (Array.isArray(value)) return fieldFor(slot, value[0], context, depth + 1);
  if (!isObject(value)) return undefined;
  const fields = Object.entries(value).map(([key, inner]) => ({ stems: stemsOf(key), inner }));
  const own = fields.find(
    ({ stems, inner }) => acceptsValue(slot, inner) && matchesName(slot, stems, context),
  );
  if (own) return own.inner;
  for (const { stems, inner } of fields) {
    const nested = fieldFor(slot, inner, [...context, ...stems], depth + 1);
    if (nested !== undefined) return nested;
  }
  return undefined;
}

/** The `id` in what `find_order` returned is an `order_id`, and its `name` is an `order`. */
function matchesName({ nameStems }: Slot, key: string[], context: string[]): boolean {
  const isCovered = nameStems.every((stem) => key.includes(stem) || context.includes(stem));
  const isPartOfName = key.length > 0 && key.every((stem) => nameStems.includes(stem));
  return isCovered && (isPartOfName || (key.join() === "name" && nameStems.length === 1));
}

function acceptsValue({ kind, choices }: Slot, value: Json): boolean {
  if (kind === "choice") return choices.includes(value);
  return typeOf(value) === (kind === "number" || kind === "boolean" ? kind : "string");
}
