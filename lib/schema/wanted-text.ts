import type { Json, JsonObject } from "@/lib/domain/json";
import { matcherOf } from "@/lib/domain/matchers";
import { stringifyJson } from "@/lib/utils/json";

/** Ends the sentence "It should be …". `show` writes one value. */
export function describeWanted(
  wanted: Json,
  show: (value: Json) => string = (value) => stringifyJson(value),
): string {
  const { kind, operand = null } = matcherOf(wanted) ?? {};
  switch (kind) {
    case "$contains":
      return `text that contains ${show(operand)}`;
    case "$matches":
      return `text that matches ${show(operand)}`;
    case "$absent":
      return operand ? "left out" : "given";
    case "$oneOf":
      return [operand]
        .flat()
        .map((each) => describeWanted(each, show))
        .join(" or ");
    default:
      return show(wanted);
  }
}

export function describeArguments(wanted: JsonObject): string[] {
  return Object.entries(wanted).map(([name, value]) => `${name}: ${describeWanted(value)}`);
}
