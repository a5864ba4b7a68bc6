// How a value is written into a URL, a header or a form, by the style table of OpenAPI 3.

import type { Json } from "@/lib/domain/json";
import type { ParameterStyle } from "@/lib/domain/tool";
import { InputError } from "@/lib/utils/errors";
import { asText, isContainer, isObject, stringifyJson } from "@/lib/utils/json";

type Encode = (text: string) => string;

export function percentEncode(text: string): string {
  try {
    return encodeURIComponent(text);
  } catch {
    throw new InputError("An argument has half of a Unicode character, which is invalid in a URL.");
  }
}

export const unencoded: Encode = (text) => text;

/** What `allowReserved` leaves as it is: the reserved characters that do not end a query's value. */
const RESERVED = /%(3A|2F|3F|40|24|2C|3B)/g;
const keepReserved: Encode = (text) => percentEncode(text).replace(RESERVED, decodeURIComponent);

function refusal(name: string, what: string): InputError {
  return new InputError(`\`${name}\` holds ${what}, which cannot be sent in this request.`);
}

/** An array repeats its key, or with `indexed` gives `key[0]`. An object gives `key[field]`. */
export function bracketPairs(key: string, value: Json | undefined, indexed = false): string[] {
  if (value === undefined || value === null) return [];
  if (Array.isArray(value)) {
    if (value.includes(null)) throw refusal(key, "a list with null in it");
    return value.flatMap((item, at) =>
      bracketPairs(indexed || isContainer(item) ? `${key}%5B${at}%5D` : key, item, indexed),
    );
  }
  if (!isObject(value)) return [`${key}=${percentEncode(asText(value))}`];
  return Object.entries(value).flatMap(([name, item]) =>
    bracketPairs(`${key}%5B${percentEncode(name)}%5D`, item, indexed),
  );
}

export const formOf = (fields: [string, Json][]): string[] =>
  fields.flatMap(([name, value]) => bracketPairs(percentEncode(name), value));

/** An array's items, or an object's fields: `name=value` with `explode`, or else `name`, `value`. */
function partsOf(name: string, value: Json, explode: boolean, encode: Encode): string[] {
  function scalar(item: Json): string {
    if (item === null) throw refusal(name, "a list with null in it");
    if (isContainer(item)) throw refusal(name, "a list or an object inside another");
    return encode(asText(item));
  }
  if (!isObject(value)) return (Array.isArray(value) ? value : [value]).map(scalar);
  return Object.entries(value)
    .filter(([, item]) => item !== null)
    .flatMap(([field, item]) =>
      explode ? `${encode(field)}=${scalar(item)}` : [encode(field), scalar(item)],
    );
}

/** The server splits a list at its delimiter, so an item that contains it would arrive as two. */
function joined(name: string, value: Json, parts: string[], delimiter: string): string {
  if (isContainer(value) && parts.some((part) => part.includes(delimiter))) {
    throw refusal(name, `an item with "${decodeURIComponent(delimiter)}", the list's separator`);
  }
  return parts.join(delimiter);
}

const DELIMITERS: Record<string, string> = { spaceDelimited: "%20", pipeDelimited: "%7C" };

/** The `key=value` pairs of a query, a form or a cookie. `key` is encoded already. */
export function styledPairs(key: string, value: Json, rule: ParameterStyle): string[] {
  const { style, explode = false, allowReserved } = rule;
  if (style === "json") return [`${key}=${percentEncode(stringifyJson(value))}`];
  if (style === "deepObject") return bracketPairs(key, value, true);
  if (value === null) return [];
  if (style === "form" && explode && isObject(value) && Object.values(value).some(isContainer))
    return formOf(Object.entries(value));
  const encode = style === "cookie" ? unencoded : allowReserved ? keepReserved : percentEncode;
  const parts = partsOf(key, value, explode, encode);
  if (style === "cookie" && parts.some((part) => part.includes(";"))) throw refusal(key, '";"');
  if (explode) return isObject(value) ? parts : parts.map((part) => `${key}=${part}`);
  return parts.length > 0 ? [`${key}=${joined(key, value, parts, DELIMITERS[style] ?? ",")}`] : [];
}

/** The text that replaces a placeholder in a path or a header. */
export function styledText(
  argument: string,
  value: Json,
  rule: ParameterStyle,
  encode: Encode,
): string {
  const { style, explode = false, name = argument } = rule;
  if (style === "json") return encode(stringifyJson(value));
  if (style === "matrix") {
    const pairs = styledPairs(encode(name), value, rule);
    return pairs.map((pair) => `;${pair.replace(/=$/, "")}`).join("");
  }
  const parts = partsOf(name, value, explode, encode);
  if (style !== "label") return joined(name, value, parts, ",");
  return `.${joined(name, value, parts, explode ? "." : ",")}`;
}
