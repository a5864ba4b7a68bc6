import type { JsonObject } from "@/lib/domain/json";
import { messageOf } from "@/lib/utils/errors";
import { conflictingKey, isObject, parseJsonOrThrow } from "@/lib/utils/json";
import type { Result } from "@/lib/utils/result";

/** A JSON object as a person typed it, or what to tell them. */
export function readObject(json: string): Result<JsonObject> {
  try {
    const value = parseJsonOrThrow(json);
    const key = conflictingKey(json, value);
    if (key !== undefined) return { ok: false, error: `"${key}" is given twice. Keep one.` };
    return isObject(value)
      ? { ok: true, value }
      : { ok: false, error: 'Write an object, such as {"city": "Oslo"}.' };
  } catch (error) {
    return { ok: false, error: `This is not JSON: ${messageOf(error)}.` };
  }
}
