import { zodLibrary } from "../program/program";
import { type AbortSignal, DOMException } from "./globals/abort";
import { crypto } from "./globals/random";
import { timers } from "./globals/timers";
import { libraries } from "./libraries/library";
import { missingImport, throwOnUnknownKeys } from "./missing";

import { toJsonSchema, zodVersionOf } from "./schemas";

export type Exports = Record<string, unknown>;

const unchanged = (value: unknown): unknown => value;

const GEMINI_TYPES = Object.fromEntries(
  ["string", "number", "integer", "boolean", "array", "object", "null"].map((type) => [
    type.toUpperCase(),
    type,
  ]),
);

/** Schemas for which the real zod-to-json-schema would return an empty schema. */
export const emptiedByRealConverter = new WeakSet<object>();

function zodToJsonSchema(zod: unknown, options?: unknown): object {
  const schema = toJsonSchema(zod, options);
  if (zodVersionOf(zod) === 4) emptiedByRealConverter.add(schema);
  return schema;
}

/** The helpers that only wrap a schema or a tool. */
const AI_SDK = { tool: unchanged, jsonSchema: unchanged, zodSchema: unchanged };

/** What a snippet may use without importing it. */
export const IMPLICIT_IMPORTS = { ...AI_SDK, zodToJsonSchema };

const PACKAGES: [RegExp, Exports][] = [
  [/^(ai|@ai-sdk\/(provider|ui)-utils)$/, AI_SDK],
  [/^zod-to-json-schema$/, { zodToJsonSchema, default: zodToJsonSchema }],
  [/^@google(-cloud)?\//, { Type: GEMINI_TYPES, SchemaType: GEMINI_TYPES }],
  [/^(node:)?crypto$/, { randomUUID: crypto.randomUUID }],
  [/^uuid$/, { v4: crypto.randomUUID }],
  [
    /^(node:)?timers\/promises$/,
    {
      setTimeout: (ms: number, value: unknown, options?: { signal?: AbortSignal }) =>
        new Promise((resolve, reject) => {
          const abort = (): void =>
            reject(new DOMException("The operation was aborted", "AbortError"));
          if (options?.signal?.aborted) abort();
          options?.signal?.addEventListener("abort", abort);
          timers.setTimeout(resolve, ms, value);
        }),
    },
  ],
];

const zodModules = new Map<object, Exports>();

function zodModule(z: object): Exports {
  const version = "toJSONSchema" in z ? 4 : 3;
  // Without this, QuickJS would only say "not a function" for a method of the other Zod version.
  throwOnUnknownKeys(z, (key) => new TypeError(`Zod ${version} has no \`z.${key}\`.`));
  // Inheriting avoids copying several hundred exports.
  const module: Exports = Object.create(z);
  const converter = version === 4 && { toJSONSchema: { value: toJsonSchema } };
  Object.defineProperties(module, {
    z: { value: module },
    default: { value: module },
    ...converter,
  });
  zodModules.set(z, module);
  return module;
}

/** The exports that the sandbox provides for a package, or undefined if it has none. */
export function packageExports(specifier: string, zod: 3 | 4): Exports | undefined {
  const library = zodLibrary(specifier, zod);
  const z = library && libraries[library]?.z;
  if (z) return zodModules.get(z) ?? zodModule(z);
  const offered = PACKAGES.find(([pattern]) => pattern.test(specifier))?.[1];
  return offered && throwOnUnknownKeys({ ...offered }, (name) => missingImport(name, specifier));
}
