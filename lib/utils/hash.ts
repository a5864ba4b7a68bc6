import { createHash } from "node:crypto";
import { stringifyJson } from "./json";

/** SHA-256 of a value's JSON, for use as a key. */
export function hashOf(value: unknown): string {
  return createHash("sha256").update(stringifyJson(value)).digest("base64url");
}
