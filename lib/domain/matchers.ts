// In a case's arguments, a matcher stands where a value would, and says which values are right.

import type { Json } from "./json";

export const MATCHERS = ["$contains", "$matches", "$oneOf", "$absent"] as const;
type MatcherKind = (typeof MATCHERS)[number];
export type Matcher = { kind: MatcherKind; operand: Json };

export function matcherOf(wanted: Json | undefined): Matcher | undefined {
  if (typeof wanted !== "object" || wanted === null) return undefined;
  const fields: Record<string, Json> = Object.fromEntries(Object.entries(wanted));
  const kind = MATCHERS.find((each) => Object.hasOwn(fields, each));
  return kind && { kind, operand: fields[kind] ?? null };
}

/** Whether it is one exact value, with no matcher at any depth. Only such a value may be shown to a model. */
export function isLiteral(wanted: Json): boolean {
  if (typeof wanted !== "object" || wanted === null) return true;
  return !matcherOf(wanted) && Object.values(wanted).every(isLiteral);
}
