import type { Json, JsonObject } from "@/lib/domain/json";
import { messageOf } from "@/lib/utils/errors";
import { isNumeric, isObject } from "@/lib/utils/json";
import { quoted } from "./issue-text";
import { parsePattern } from "./pattern";
import { nodesOf, resolveRef } from "./walk";

type KeywordRule = [keywords: RegExp, expected: string, test: (value: Json) => boolean];

const TYPES: Json[] = ["string", "number", "integer", "boolean", "object", "array", "null"];
const isSchema = (value: Json): boolean => isObject(value) || typeof value === "boolean";
const isText = (value: Json): boolean => typeof value === "string";

const KEYWORD_RULES: KeywordRule[] = [
  [
    /^type$/,
    `one of ${TYPES.join(", ")}`,
    (value) => [value].flat().every((type) => TYPES.includes(type)),
  ],
  [/^(description|pattern|\$ref)$/, "text", isText],
  [/^required$/, "a list of names", (value) => Array.isArray(value) && value.every(isText)],
  [/^enum$/, "a list", Array.isArray],
  [/^(additionalProperties|not)$/, "a schema", isSchema],
  [/^items$/, "a schema", (value) => [value].flat().every(isSchema)],
  [
    /^(properties|patternProperties|\$defs)$/,
    "an object with a schema for each name",
    (value) => isObject(value) && Object.values(value).every(isSchema),
  ],
  [
    /^(allOf|anyOf|oneOf|prefixItems)$/,
    "a list of schemas",
    (value) => Array.isArray(value) && value.every(isSchema),
  ],
  [
    /^((min|max)(imum|Length|Items|Properties)|exclusiveM..imum|multipleOf)$/,
    "a number",
    isNumeric,
  ],
];

/** The first error that prevents a schema from being evaluated, with the keys that lead to it. */
export function findSchemaError(
  root: JsonObject,
): { steps: string[]; message: string } | undefined {
  for (const { node, steps } of nodesOf(root)) {
    for (const [keyword, value] of Object.entries(node)) {
      const predicate = keywordError(keyword, value, root);
      const place = [...steps, keyword];
      if (predicate) return { steps: place, message: `\`${place.join(".")}\` ${predicate}.` };
    }
  }
  return undefined;
}

function keywordError(keyword: string, value: Json, root: JsonObject): string | undefined {
  const rule = KEYWORD_RULES.find(([keywords]) => keywords.test(keyword));
  if (rule && !rule[2](value)) return `must be ${rule[1]}, but is ${quoted(value)}`;
  if (keyword === "$ref" && !isSchema(resolveRef(root, String(value)) ?? null)) {
    return `refers to ${value}, which is not in this schema`;
  }
  if (keyword !== "pattern" && keyword !== "patternProperties") return undefined;
  try {
    for (const source of isObject(value) ? Object.keys(value) : [String(value)])
      parsePattern(source);
  } catch (error) {
    return `is not a JavaScript regular expression (${messageOf(error)})`;
  }
}
