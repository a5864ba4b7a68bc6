import type { JsonObject } from "@/lib/domain/json";
import type { ZodBundle } from "../../program/program";

export type SchemaSide = "input" | "output";

/** Called for what JSON Schema cannot express. `path` is a path in the JSON Schema. */
export type Observer = {
  onNonJsonType: (type: string, path: (string | number)[]) => void;
  onRefinement: (path: (string | number)[], message?: string) => void;
  /** For keywords that the Zod schema states, and the JSON Schema or the parser then drops. */
  onDropped?: (path: (string | number)[], keywords: JsonObject) => void;
  /** For a schema that is used a second time, and inlined. */
  onReuse?: () => void;
};

/** Each version of Zod is a bundle of its own, loaded only for the sources that use it. */
export type ZodLibrary = {
  z: object & { object: (shape: never) => unknown };
  convert: (schema: never, side: SchemaSide, observer: Observer) => JsonObject;
  /** The version's own converter, as an application calls it. */
  ownConverter?: (schema: never, options: never) => unknown;
};

const holder = globalThis as { zodBundles?: Partial<Record<ZodBundle, ZodLibrary>> };
holder.zodBundles ??= {};
export const libraries = holder.zodBundles;
