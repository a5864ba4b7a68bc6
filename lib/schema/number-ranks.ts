import { splitNumber } from "lossless-json";
import type { ExactNumber, Json, JsonObject } from "@/lib/domain/json";
import { mapValues } from "@/lib/utils/collections";
import { asText, canonicalJson, compareNumbers, isNumeric, isObject } from "@/lib/utils/json";
import { EXPECTED } from "./issue-text";

type Numeric = number | ExactNumber;

const COMPARED = /^(minimum|maximum|exclusiveMinimum|exclusiveMaximum|const|enum)$/;

export type NumberRanks = {
  inValue: (value: Json) => Json;
  /** Changes one node's own keywords, and not its subschemas. */
  inSchema: (node: JsonObject) => JsonObject;
};

function numbersIn(value: Json): Numeric[] {
  if (isNumeric(value)) return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(numbersIn) : [];
}

export function isMultipleOf(value: Numeric, divisor: Numeric): boolean {
  const [top, bottom] = [splitNumber(asText(value)), splitNumber(asText(divisor))];
  if (top.digits === "0" || bottom.digits === "0") return bottom.digits !== "0";
  const zeros = top.exponent - top.digits.length - (bottom.exponent - bottom.digits.length);
  if (zeros < 0) return false;
  // Zeros only add factors of 2 and 5, and the divisor has no more of them than this.
  const scale = 10n ** BigInt(Math.min(zeros, 4 * bottom.digits.length));
  return (BigInt(top.digits) * scale) % BigInt(bottom.digits) === 0n;
}

/**
 * The validator supports only JavaScript numbers. If a schema or a value has an `ExactNumber`, each
 * number is replaced by its index in sorted order, plus 0.5 if it is not an integer. That preserves
 * order, equality and type, so the result is exact.
 */
export function rankNumbers(schemas: Json[], value: Json): NumberRanks {
  const given = numbersIn(value);
  const sorted = [...numbersIn(schemas), ...given].sort(compareNumbers);
  const ranks = new Map(
    sorted.map((each, rank) => [canonicalJson(each), isMultipleOf(each, 1) ? rank : rank + 0.5]),
  );

  function inValue(inner: Json): Json {
    if (isNumeric(inner)) return ranks.get(canonicalJson(inner)) ?? inner;
    if (Array.isArray(inner)) return inner.map(inValue);
    return isObject(inner) ? mapValues(inner, inValue) : inner;
  }

  function inSchema({ multipleOf, ...node }: JsonObject): JsonObject {
    const ranked = mapValues(node, (each, keyword) =>
      COMPARED.test(keyword) ? inValue(each) : each,
    );
    if (!isNumeric(multipleOf)) return ranked;
    const others = given.filter((each) => !isMultipleOf(each, multipleOf));
    const check = {
      [EXPECTED]: `be a multiple of ${asText(multipleOf)}`,
      not: { enum: others.map(inValue) },
    };
    return { ...ranked, allOf: [ranked.allOf ?? [], check].flat() };
  }

  return { inValue, inSchema };
}
