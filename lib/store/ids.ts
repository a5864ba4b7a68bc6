import { randomBytes, randomUUID } from "node:crypto";

let last = 0;

/** It sorts before every id made from that time on. */
export function firstIdAt(ms: number): string {
  return (ms * 1000).toString(36).padStart(11, "0");
}

/** Ids sort in the order in which they were made, so new rows go at the end of an index. */
export function newId(): string {
  last = Math.max(last + 1, Date.now() * 1000);
  return last.toString(36).padStart(11, "0") + randomUUID().slice(0, 8);
}

/** The random token that identifies a share link. It cannot be guessed. */
export function newToken(): string {
  return randomBytes(18).toString("base64url");
}
