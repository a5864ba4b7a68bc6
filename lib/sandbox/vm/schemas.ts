import type { JsonObject } from "@/lib/domain/json";
import { stringifyJson } from "@/lib/utils/json";
import type { FoundTool, ZodIssue } from "../protocol";
import { libraries, type SchemaSide, type ZodLibrary } from "./libraries/library";
import { attempt, isRecord } from "./missing";
import { toJson } from "./to-json";

export type ZodSchema = {
  description?: string;
  _def?: { type?: unknown; typeName?: string };
  safeParseAsync: (
    value: unknown,
  ) => Promise<
    { success: true; data: unknown } | { success: false; error: { issues: ZodIssue[] } }
  >;
};

type Converted = Pick<FoundTool, "refinements" | "droppedByZod"> & { schema: JsonObject };

const ALTERNATIVES: Record<string, string> = {
  date: "an ISO string (`z.iso.datetime()`, or `z.string().datetime()` in Zod 3) or `z.coerce.date()`",
  bigint: "a string or `z.coerce.bigint()`",
  map: "an array of key and value pairs",
  set: "an array",
};

/** For each JSON Schema made from a Zod schema, that Zod schema, which still validates the calls. */
const origins = new WeakMap<object, ZodSchema>();
/** For each of those that the user's code converted itself, the options that it gave. */
const converterOptions = new WeakMap<object, unknown>();
const withReusedParts = new WeakSet<ZodSchema>();

/** The keywords of a pipe's second schema that are worth telling a model. */
const CONSTRAINT = /^(default|enum|format|pattern|multipleOf|(min|max|exclusiveM)\w+)$/;
/** What an application's own converter may write otherwise than ours does, to a model's harm. */
const MAY_DIFFER = /"(\$ref|default|nullable|exclusiveM\w+)":/;

export function zodVersionOf(value: unknown): 3 | 4 | undefined {
  if (!isRecord(value) || typeof value.safeParseAsync !== "function") return undefined;
  return "_zod" in value ? 4 : 3;
}

export function isZodString(schema: ZodSchema): boolean {
  return schema._def?.typeName === "ZodString" || schema._def?.type === "string";
}

function libraryOf(schema: unknown): ZodLibrary | undefined {
  const version = zodVersionOf(schema);
  if (!version) return undefined;
  return version === 3 ? libraries.zod3 : (libraries.zod4 ?? libraries["zod-mini"]);
}

/** The Zod schema for a value that is a Zod schema, a JSON Schema made from one, or a Zod shape. */
export function zodOf(value: unknown): ZodSchema | undefined {
  if (!isRecord(value)) return undefined;
  if (zodVersionOf(value)) return value as ZodSchema;
  const library = Object.values(value).map(libraryOf).find(Boolean);
  if (library && !origins.has(value))
    origins.set(value, library.z.object(value as never) as ZodSchema);
  return origins.get(value);
}

function namesIn(path: (string | number)[]): string[] {
  const names: string[] = [];
  for (let index = 0; index < path.length; index++) {
    if (path[index] === "properties") names.push(String(path[++index]));
  }
  return names;
}

function convertZod(zod: ZodSchema, side: SchemaSide): Converted {
  const refinements = new Map<string, { path: string[]; message?: string }>();
  const dropped: NonNullable<Converted["droppedByZod"]> = [];
  const converted = libraryOf(zod)?.convert(zod as never, side, {
    onNonJsonType(type, path) {
      if (side === "output") return;
      const field = namesIn(path).join(".");
      throw new TypeError(
        `${field ? `\`${field}\`` : "It"} is a \`z.${type}()\`, which no JSON from a model can satisfy. Use ${ALTERNATIVES[type] ?? "a JSON type"}.`,
      );
    },
    onRefinement(path, message) {
      refinements.set(`${namesIn(path)} ${message}`, { path: namesIn(path), message });
    },
    onDropped(path, keywords) {
      for (const [keyword, value] of Object.entries(keywords)) {
        if (CONSTRAINT.test(keyword))
          dropped.push({ path: namesIn(path), keyword, value: toJson(value) });
      }
    },
    onReuse: () => withReusedParts.add(zod),
  });
  // The bounds of a BigInt are BigInts, which JSON cannot hold as they are.
  const { $schema: _, ...schema } = toJson(converted ?? {}) as JsonObject;
  return {
    schema,
    refinements: refinements.size > 0 ? [...refinements.values()] : undefined,
    droppedByZod: dropped.length > 0 ? dropped : undefined,
  };
}

/** Replaces `z.toJSONSchema` and `zodToJsonSchema`, with the converter for the schema's version. */
export function toJsonSchema(zod: unknown, options?: unknown): JsonObject {
  if (!zodVersionOf(zod)) throw new TypeError("Only a Zod schema can be converted to JSON Schema.");
  const { schema } = convertZod(zod as ZodSchema, "input");
  origins.set(schema, zod as ZodSchema);
  converterOptions.set(schema, options);
  return schema;
}

/**
 * The schema as the user's application would send it, where that may differ from ours. The MCP SDK
 * gives a Zod 3 schema to `zodToJsonSchema`, with its references.
 */
export function writtenSchemaOf(given: unknown, isMcp = false): JsonObject | undefined {
  const zod = zodOf(given);
  if (!zod || !isRecord(given)) return undefined;
  if (!converterOptions.has(given) && !(isMcp && withReusedParts.has(zod))) return undefined;
  const options = converterOptions.get(given);
  const own = attempt(() => toJson(libraryOf(zod)?.ownConverter?.(zod as never, options as never)));
  const isKept = "value" in own && MAY_DIFFER.test(stringifyJson(own.value));
  return isKept ? (own.value as JsonObject) : undefined;
}

/** A tool's schema, in whichever form the code gave it, as JSON Schema. */
export function convert(value: unknown, side: SchemaSide): Converted {
  const zod = zodOf(value);
  if (zod) return convertZod(zod, side);
  if (!isRecord(value) || Array.isArray(value)) {
    throw new TypeError("It is neither a Zod schema nor a JSON Schema object.");
  }
  const schema = toJson(value) as JsonObject;
  return { schema: Object.keys(schema).length > 0 ? schema : { type: "object", properties: {} } };
}
