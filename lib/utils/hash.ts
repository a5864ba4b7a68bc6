import { hash } from "node:crypto";
import { stringifyJson } from "./json";

/** SHA-256 of a value's JSON, for use as a key. */
export function hashOf(
  value: unknown,
  stringify: (value: unknown) => string = stringifyJson,
): string {
  return hash("sha256", stringify(value), "base64url");
}
