import type { JsonObject } from "@/lib/domain/json";
import type { ZodBundle } from "../../program/program";

export type SchemaSide = "input" | "output";

/** Called for what JSON Schema cannot express. `path` is a path in the JSON Schema. */
export type Observer = {
  onNonJsonType: (type: string, path: (string | number)[]) => void;
  onRefinement: (path: (string | number)[], message?: string) => void;
};

/** Each version of Zod is a bundle of its own, loaded only for the sources that use it. */
export type ZodLibrary = {
  z: object & { object: (shape: never) => unknown };
  convert: (schema: never, side: SchemaSide, observer: Observer) => JsonObject;
};

const holder = globalThis as { zodBundles?: Partial<Record<ZodBundle, ZodLibrary>> };
holder.zodBundles ??= {};
export const libraries = holder.zodBundles;
