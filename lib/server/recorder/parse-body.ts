import type { Json, JsonObject } from "@/lib/domain/json";
import { decodeText } from "@/lib/utils/decode-text";
import { isObject, parseJson } from "@/lib/utils/json";

/** A smaller body is parsed sooner than it is compared with others. */
const MIN_REMEMBERED_BYTES = 32 * 1024;
const MAX_REMEMBERED_BYTES = 8 * 1024 * 1024;
const MAX_REMEMBERED = 16;

type ParsedBody = { bytes: Buffer; body: JsonObject };

const parse = (before: string, bytes: Buffer, after = ""): Json | undefined =>
  parseJson(before + decodeText(bytes, "The request") + after);

function sharedLength(a: Buffer, b: Buffer): number {
  let [same, limit] = [0, Math.min(a.length, b.length)];
  while (same < limit) {
    const middle = Math.ceil((same + limit) / 2);
    if (a.compare(b, same, middle, same, middle) === 0) same = middle;
    else limit = middle - 1;
  }
  return same;
}

/** The body, if it is the earlier one with more items at the end of one of its own lists. */
function extend(earlier: ParsedBody, bytes: Buffer): JsonObject | undefined {
  const listEnd = sharedLength(earlier.bytes, bytes);
  const rest = earlier.bytes.subarray(listEnd);
  const addedEnd = bytes.length - rest.length;
  if (addedEnd < listEnd || !rest.equals(bytes.subarray(addedEnd))) return undefined;
  // The rest parses in this form only if it starts with the bracket that ends such a list.
  const laterFields = rest[0] === 0x5d ? parse('{"":[', rest) : undefined;
  if (!isObject(laterFields)) return undefined;
  const name = Object.keys(earlier.body).at(-Object.keys(laterFields).length) ?? "";
  const list = earlier.body[name];
  const added = parse("[null", bytes.subarray(listEnd, addedEnd), "]");
  if (!Array.isArray(list) || list.length === 0 || !Array.isArray(added)) return undefined;
  return { ...earlier.body, [name]: [...list, ...added.slice(1)] };
}

/**
 * Parses request bodies. Each step of a conversation repeats the one before, so of a long one only
 * the new messages are parsed. The others stay the same frozen objects, whose hashes the store remembers.
 */
export function createBodyParser(): (bytes: Buffer) => JsonObject | undefined {
  let recent: ParsedBody[] = [];

  function parseLong(bytes: Buffer): Json | undefined {
    for (const earlier of recent) {
      const body = extend(earlier, bytes);
      if (!body) continue;
      recent = recent.filter((each) => each !== earlier);
      return body;
    }
    return parse("", bytes);
  }

  return (bytes) => {
    const isLong = bytes.length >= MIN_REMEMBERED_BYTES && bytes.length <= MAX_REMEMBERED_BYTES;
    const body = isLong ? parseLong(bytes) : parse("", bytes);
    if (!isObject(body)) return undefined;
    // JavaScript reorders keys that are numbers, and `extend` finds a list by its place.
    if (isLong && Object.keys(body).every((name) => /^\D/.test(name))) {
      for (const item of Object.values(body).flat()) Object.freeze(item);
      recent = [{ bytes, body }, ...recent.slice(0, MAX_REMEMBERED - 1)];
    }
    return body;
  };
}
