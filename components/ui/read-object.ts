import type { JsonObject } from "@/lib/domain/json";
import { messageOf } from "@/lib/utils/errors";
import { isObject, parseJsonOrThrow } from "@/lib/utils/json";
import type { Result } from "@/lib/utils/result";

/** A JSON object as a person typed it, or what to tell them. */
export function readObject(json: string): Result<JsonObject> {
  try {
    const value: unknown = parseJsonOrThrow(json);
    return isObject(value)
      ? { ok: true, value }
      : { ok: false, error: 'Write an object, such as {"city": "Oslo"}.' };
  } catch (error) {
    return { ok: false, error: `This is not JSON: ${messageOf(error)}.` };
  }
}
