// What a case wants of a call's arguments: values, and the matchers that may stand in their place.

import { distance } from "fastest-levenshtein";
import type { Json, JsonObject } from "@/lib/domain/json";
import { LIMITS } from "@/lib/domain/limits";
import { isLiteral, MATCHERS, type Matcher, matcherOf } from "@/lib/domain/matchers";
import { mapValues } from "@/lib/utils/collections";
import { messageOf } from "@/lib/utils/errors";
import { asText, atPath, compareNumbers, isNumeric, isObject } from "@/lib/utils/json";
import { inventedParameters } from "./invented-parameters";
import { matchesPattern, parsePattern } from "./pattern";

const STEPS_PER_CHARACTER = 20;
/** A stage of a MongoDB pipeline, and so a value that a tool may really take. */
const NO_TYPO = "$match";

export function isSame(wanted: Json, given: Json | undefined): boolean {
  return isNumeric(wanted) && isNumeric(given)
    ? compareNumbers(wanted, given) === 0
    : wanted === given;
}

export function sameItems(
  wanted: Json[],
  given: Json | undefined,
  same: (wanted: Json, given: Json | undefined) => boolean,
): boolean {
  return (
    Array.isArray(given) &&
    given.length === wanted.length &&
    wanted.every((item, index) => same(item, given[index]))
  );
}

const isText = (value: Json | undefined): value is Json =>
  typeof value === "string" || isNumeric(value);

function matchesInTime(pattern: string, text: string): boolean {
  let stepsLeft = LIMITS.validationSteps + STEPS_PER_CHARACTER * text.length;
  return matchesPattern(pattern, text, (steps) => {
    stepsLeft -= steps;
    if (stepsLeft < 0) throw new Error(`the pattern ${pattern} takes too long on this text`);
  });
}

function satisfies({ kind, operand }: Matcher, given: Json | undefined, byDefault?: Json): boolean {
  if (kind === "$absent") return (given === undefined) === operand;
  if (kind === "$oneOf") return [operand].flat().some((each) => holds(each, given, byDefault));
  const texts = [given === undefined ? byDefault : given].flat().filter(isText).map(asText);
  const wanted = asText(operand);
  return texts.some((text) =>
    kind === "$matches"
      ? matchesInTime(wanted, text)
      : text.toLowerCase().includes(wanted.toLowerCase()),
  );
}

/**
 * Whether a value is as wanted. An object may have extra keys, and a value that is left out counts
 * as `byDefault`. It throws if a pattern cannot be checked in time.
 */
export function holds(wanted: Json, given: Json | undefined, byDefault?: Json): boolean {
  const matcher = matcherOf(wanted);
  if (matcher) return satisfies(matcher, given, byDefault);
  const value = given === undefined ? byDefault : given;
  if (Array.isArray(wanted)) return sameItems(wanted, value, holds);
  if (!isObject(wanted)) return isSame(wanted, value);
  // The fields of an object that is left out are absent too.
  const mayHold = isObject(value) || (value === undefined && !isLiteral(wanted));
  return (
    mayHold && Object.entries(wanted).every(([name, each]) => holds(each, atPath(value, [name])))
  );
}

function operandProblem({ kind, operand }: Matcher): string | undefined {
  if (kind === "$absent") return typeof operand === "boolean" ? undefined : "takes true or false";
  if (kind === "$oneOf")
    return Array.isArray(operand) && operand.length > 0 ? undefined : "takes a list of values";
  if (!isText(operand) || operand === "") return "takes text that is not empty";
  try {
    if (kind === "$matches") parsePattern(asText(operand));
    return undefined;
  } catch (error) {
    return `takes a regular expression as JavaScript writes it. ${messageOf(error)}`;
  }
}

function problemAt(wanted: Json, path: string[]): string | undefined {
  if (!isObject(wanted) && !Array.isArray(wanted)) return undefined;
  const place = `In the argument "${path.join(".")}",`;
  const matcher = matcherOf(wanted);
  const fields = Object.entries(wanted);
  if (matcher && path.length === 0)
    return `"${matcher.kind}" is for one argument, as in {"city": {"${matcher.kind}": …}}.`;
  if (matcher && fields.length > 1) return `${place} "${matcher.kind}" must stand alone.`;
  const problem = matcher && operandProblem(matcher);
  if (problem) return `${place} "${matcher.kind}" ${problem}.`;
  if (matcher) return problemAt(matcher.operand, path);
  for (const [name, value] of fields) {
    const meant =
      name.startsWith("$") &&
      name !== NO_TYPO &&
      MATCHERS.find((kind) => distance(kind.toLowerCase(), name.toLowerCase()) <= 1);
    if (meant) return `There is no matcher "${name}". Did you mean "${meant}"?`;
    const inner = problemAt(value, [...path, name]);
    if (inner) return inner;
  }
  return undefined;
}

/** Says what is wrong with the first matcher that is miswritten. */
export function matcherProblem(wanted: JsonObject): string | undefined {
  return problemAt(wanted, []);
}

function withoutMatchers(wanted: Json): Json {
  if (matcherOf(wanted)) return null;
  if (Array.isArray(wanted)) return wanted.map(withoutMatchers);
  return isObject(wanted) ? mapValues(wanted, withoutMatchers) : wanted;
}

/** Names the first wanted argument that the tool does not take. */
export function unknownArgument(wanted: JsonObject, schema: JsonObject): string | undefined {
  return inventedParameters(schema, withoutMatchers(wanted))[0]?.message;
}
