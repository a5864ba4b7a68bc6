import type { Json, JsonObject } from "@/lib/domain/json";
import { listOf } from "../walk";
import type { NameConstraint } from "./aliases";
import type { PatternFeature } from "./patterns";
import type { Target } from "./target";

/** What a target accepts. */
export type Dialect = {
  toolNames?: NameConstraint;
  parameterNames?: NameConstraint;
  maxTools?: number;
  /** `keep` references, or inline them and either `refuse` a recursive one or `cut` the recursion. */
  refs: "keep" | "refuse" | "cut";
  /** Whether a keyword reaches the model. `path` is that of the parameter which holds it. */
  keeps: (keyword: string, node: JsonObject, path: string[]) => boolean;
  /** What it refuses inside a `pattern`, where it takes that keyword. */
  refusedInPatterns?: PatternFeature[];
  /** Matches the text that it refuses as a value of `enum` or `const`. */
  refusedChoice?: RegExp;
  /** An `enum` may not stand beside a list of types. */
  enumHasOneType?: boolean;
  /** A recursive reference must be behind an optional property, or an array that may be empty. */
  loopsMustEnd?: boolean;
  /** `required` may list only the properties that are defined. */
  requiredMustExist?: boolean;
  tuples: boolean;
  /** `fill` adds an empty `items`. */
  arraysWithoutItems: "keep" | "fill" | "refuse";
  rootUnions: boolean;
  /** `anyOf` may not have `type` or `properties` as siblings. */
  standaloneUnions?: boolean;
  /** Null is `nullable: true`, and there are no lists of types. */
  nullableFlag?: boolean;
  /** What a tool that is itself marked as strict is converted for. */
  whenStrict?: Exclude<Target, "mcp">;
  /** Every object lists its properties and takes no others. If a tool cannot, it is converted for `otherwise`. */
  strict?: { otherwise: Target; allRequired: boolean };
};

const SHAPE = ["type", "description", "properties", "required", "items", "anyOf", "enum"];
const FORMATS: Json[] = "date-time time date duration email hostname ipv4 ipv6 uuid".split(" ");
/** Longer repetitions make a grammar that llama.cpp refuses. */
const MAX_REPETITION = 1_999;

function only(...keywords: string[]): (keyword: string) => boolean {
  const kept = new Set([...SHAPE, ...keywords]);
  return (keyword) => kept.has(keyword);
}

const openaiStrictKeeps = only(
  ...["title", "const", "$ref", "additionalProperties", "pattern", "minItems", "maxItems"],
  ...["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"],
);
const anthropicStrictKeeps = only("title", "const", "default", "additionalProperties", "pattern");
const geminiKeeps = only(
  ...["title", "default", "example", "nullable", "pattern", "minimum", "maximum"],
  ...["minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties"],
);
const ollamaKeeps = only();

const OPENAI: Dialect = {
  toolNames: { refused: /[^\w-]/g, maxLength: 64 },
  maxTools: 128,
  refs: "keep",
  keeps: (keyword) => keyword !== "propertyNames",
  // OpenAI checks a pattern as one of Python's, and then compiles it without lookarounds.
  refusedInPatterns: ["a Unicode property", "a named group", "the escape \\0", "a lookaround"],
  whenStrict: "openai-strict",
  tuples: false,
  arraysWithoutItems: "fill",
  rootUnions: false,
};

const OPENAI_STRICT: Dialect = {
  ...OPENAI,
  keeps: (keyword, node) =>
    keyword === "format" ? FORMATS.includes(node.format ?? "") : openaiStrictKeeps(keyword),
  refusedChoice: /["\n]/,
  requiredMustExist: true,
  arraysWithoutItems: "refuse",
  standaloneUnions: true,
  strict: { otherwise: "openai", allRequired: true },
};

const GEMINI = {
  toolNames: { refused: /[^\w.:-]/g, maxLength: 128, letterFirst: true },
  maxTools: 512,
  requiredMustExist: true,
  rootUnions: false,
};

const ANTHROPIC: Dialect = {
  toolNames: { refused: /[^\w-]/g, maxLength: 128 },
  parameterNames: { refused: /[^\w.-]/g, maxLength: 64 },
  refs: "keep",
  keeps: () => true,
  whenStrict: "anthropic-strict",
  tuples: true,
  arraysWithoutItems: "keep",
  rootUnions: false,
};

/** MCP takes any JSON Schema, so its schemas are not rewritten. */
export const MCP_NAMES: NameConstraint = { refused: /[^\w.-]/g, maxLength: 128 };

export const DIALECTS: Record<Exclude<Target, "mcp">, Dialect> = {
  openai: OPENAI,
  "openai-strict": OPENAI_STRICT,
  "openai-responses": { ...OPENAI, maxTools: undefined, whenStrict: "openai-responses-strict" },
  "openai-responses-strict": {
    ...OPENAI_STRICT,
    maxTools: undefined,
    whenStrict: "openai-responses-strict",
    strict: { otherwise: "openai-responses", allRequired: true },
  },
  anthropic: ANTHROPIC,
  "anthropic-strict": {
    ...ANTHROPIC,
    refs: "refuse",
    keeps(keyword, node) {
      if (keyword === "format") return [...FORMATS, "uri"].includes(node.format ?? "");
      if (keyword === "enum")
        return listOf(node.enum).every((choice) => !(choice instanceof Object));
      if (keyword === "const") return !(node.const instanceof Object);
      return keyword === "minItems" ? Number(node.minItems) <= 1 : anthropicStrictKeeps(keyword);
    },
    refusedInPatterns: ["a lookaround", "a back-reference", "a word boundary"],
    enumHasOneType: true,
    requiredMustExist: true,
    tuples: false,
    arraysWithoutItems: "refuse",
    standaloneUnions: true,
    strict: { otherwise: "anthropic", allRequired: false },
  },
  gemini: {
    ...GEMINI,
    refs: "keep",
    keeps: () => true,
    loopsMustEnd: true,
    tuples: true,
    arraysWithoutItems: "keep",
  },
  "gemini-parameters": {
    ...GEMINI,
    parameterNames: { refused: /\W/g, maxLength: 64, letterFirst: true },
    refusedChoice: /^$/,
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
    arraysWithoutItems: "refuse",
    standaloneUnions: true,
    nullableFlag: true,
  },
  ollama: {
    refs: "cut",
    // Ollama passes on everything under `items`.
    keeps: (keyword, _node, path) =>
      path.includes("[]") ||
      (ollamaKeeps(keyword) && (path.length > 0 || keyword !== "description")),
    tuples: false,
    arraysWithoutItems: "keep",
    rootUnions: false,
  },
  llamacpp: {
    refs: "cut",
    keeps(keyword, node) {
      if (keyword === "format") return !/uri|email/.test(String(node.format));
      if (keyword === "pattern") return /^\^.*\$$/s.test(String(node.pattern));
      if (/^(min|max)(Length|Items)$/.test(keyword)) return Number(node[keyword]) <= MAX_REPETITION;
      return keyword !== "oneOf";
    },
    refusedInPatterns: ["a lookaround"],
    tuples: false,
    arraysWithoutItems: "keep",
    rootUnions: true,
    standaloneUnions: true,
  },
};

/** Azure has refused a longer description. */
export const MAX_PORTABLE_DESCRIPTION = 1_024;
