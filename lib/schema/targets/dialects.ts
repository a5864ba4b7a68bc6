import type { Json, JsonObject } from "@/lib/domain/json";
import { listOf } from "../walk";
import type { NameRule } from "./aliases";
import type { Target } from "./target";

/** What a target accepts. */
export type Dialect = {
  toolNames?: NameRule;
  parameterNames?: NameRule;
  mostTools?: number;
  /** `keep` them, or write them out and either `refuse` a recursive one or `cut` it short. */
  refs: "keep" | "refuse" | "cut";
  /** Whether a keyword reaches the model. `path` is that of the parameter which holds it. */
  keeps: (keyword: string, node: JsonObject, path: string[]) => boolean;
  tuples: boolean;
  /** What becomes of an array that does not say what it holds. */
  bareArrays: "keep" | "fill" | "refuse";
  rootUnions: boolean;
  /** A union may not stand beside `type` or `properties`. */
  loneUnions?: boolean;
  /** Null is `nullable: true`, and there are no lists of types. */
  nullableFlag?: boolean;
  /** Every object lists its properties and takes no others. A tool that cannot be so is sent to `otherwise`. */
  strict?: { otherwise: Target; allRequired: boolean };
};

const SHAPE = ["type", "description", "properties", "required", "items", "anyOf", "enum"];
const FORMATS: Json[] = "date-time time date duration email hostname ipv4 ipv6 uuid".split(" ");
const LOOKAROUND = /\(\?<?[=!]/;
/** Longer repetitions make a grammar that llama.cpp refuses. */
const LONGEST_REPETITION = 1_999;

function only(...keywords: string[]): (keyword: string) => boolean {
  const kept = new Set([...SHAPE, ...keywords]);
  return (keyword) => kept.has(keyword);
}

const openaiStrictKeeps = only(
  ...["title", "const", "$ref", "additionalProperties", "pattern", "minItems", "maxItems"],
  ...["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"],
);
const anthropicStrictKeeps = only("title", "const", "default", "additionalProperties");
const geminiKeeps = only(
  ...["title", "default", "example", "nullable", "pattern", "minimum", "maximum"],
  ...["minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties"],
);
const ollamaKeeps = only();

const OPENAI: Dialect = {
  toolNames: { refused: /[^\w-]/g, longest: 64 },
  mostTools: 128,
  refs: "keep",
  keeps: (keyword) => keyword !== "propertyNames",
  tuples: false,
  bareArrays: "fill",
  rootUnions: false,
};

const ANTHROPIC: Dialect = {
  toolNames: { refused: /[^\w-]/g, longest: 64 },
  parameterNames: { refused: /[^\w.-]/g, longest: 64 },
  refs: "keep",
  keeps: () => true,
  tuples: true,
  bareArrays: "keep",
  rootUnions: false,
};

/** MCP takes any JSON Schema, so its schemas are not rewritten. */
export const MCP_NAMES: NameRule = { refused: /[^\w.-]/g, longest: 128 };

export const DIALECTS: Record<Exclude<Target, "mcp">, Dialect> = {
  openai: OPENAI,
  "openai-responses": { ...OPENAI, mostTools: undefined },
  "openai-strict": {
    ...OPENAI,
    keeps: (keyword, node) =>
      keyword === "format" ? FORMATS.includes(node.format ?? "") : openaiStrictKeeps(keyword),
    bareArrays: "refuse",
    loneUnions: true,
    strict: { otherwise: "openai", allRequired: true },
  },
  anthropic: ANTHROPIC,
  "anthropic-strict": {
    ...ANTHROPIC,
    refs: "refuse",
    keeps(keyword, node) {
      if (keyword === "format") return [...FORMATS, "uri"].includes(node.format ?? "");
      if (keyword === "pattern") return !/\(\?<?[=!]|\\[1-9bBk]/.test(String(node.pattern));
      if (keyword === "enum")
        return listOf(node.enum).every((choice) => !(choice instanceof Object));
      if (keyword === "const") return !(node.const instanceof Object);
      return keyword === "minItems" ? Number(node.minItems) <= 1 : anthropicStrictKeeps(keyword);
    },
    tuples: false,
    bareArrays: "refuse",
    loneUnions: true,
    strict: { otherwise: "anthropic", allRequired: false },
  },
  gemini: {
    toolNames: { refused: /[^\w.:-]/g, longest: 128, letterFirst: true },
    parameterNames: { refused: /\W/g, longest: 64, letterFirst: true },
    mostTools: 512,
    refs: "refuse",
    keeps(keyword, node) {
      if (keyword === "enum")
        return listOf(node.enum).every((choice) => typeof choice === "string");
      if (keyword !== "format") return geminiKeeps(keyword);
      return ["date-time", "enum", "float", "double", "int32", "int64"].includes(
        String(node.format),
      );
    },
    tuples: false,
    bareArrays: "refuse",
    rootUnions: false,
    loneUnions: true,
    nullableFlag: true,
  },
  ollama: {
    refs: "cut",
    // Ollama passes on whatever stands under `items`.
    keeps: (keyword, _node, path) =>
      path.includes("[]") ||
      (ollamaKeeps(keyword) && (path.length > 0 || keyword !== "description")),
    tuples: false,
    bareArrays: "keep",
    rootUnions: false,
  },
  llamacpp: {
    refs: "cut",
    keeps(keyword, node) {
      if (keyword === "format") return !/uri|email/.test(String(node.format));
      if (keyword === "pattern") {
        return /^\^.*\$$/s.test(String(node.pattern)) && !LOOKAROUND.test(String(node.pattern));
      }
      if (/^(min|max)(Length|Items)$/.test(keyword))
        return Number(node[keyword]) <= LONGEST_REPETITION;
      return keyword !== "oneOf";
    },
    tuples: false,
    bareArrays: "keep",
    rootUnions: true,
    loneUnions: true,
  },
};

/** Azure has refused a longer description. */
export const PORTABLE_DESCRIPTION = 1_024;
