import { z } from "zod";

/**
 * A JSON number that a JavaScript number would change, such as a 64-bit id, kept as it was written.
 * It is plain data, so it survives `structuredClone` and React's server props. The functions of
 * `lib/utils/json.ts` make it from digits and write it as digits.
 * To the compiler it is a `JsonObject`, so tell the two apart with `isObject`, never with `typeof`.
 */
export type ExactNumber = { $exactNumber: string };

export type Json = string | number | boolean | null | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

// These values always come out of a JSON parser, so walking them again would only cost time.
export const Json = z.custom<Json>((value) => value !== undefined, "Expected a JSON value");
export const JsonObject = z.custom<JsonObject>(
  (value) =>
    typeof value === "object" &&
    value !== null &&
    !Array.isArray(value) &&
    !("$exactNumber" in value),
  "Expected a JSON object",
);
