import type { JsonObject } from "@/lib/domain/json";
import type { Library } from "../../program/program";

export type Side = "input" | "output";

/** Called for what JSON Schema cannot express. `path` is a path in the JSON Schema. */
export type Observer = {
  onUnsendable: (type: string, path: (string | number)[]) => void;
  onRefinement: (path: (string | number)[], message?: string) => void;
};

/** Each version of Zod is a bundle of its own, loaded only for the sources that use it. */
export type ZodLibrary = {
  z: object & { object: (shape: never) => unknown };
  convert: (schema: never, side: Side, observer: Observer) => JsonObject;
};

const holder = globalThis as { guestLibraries?: Partial<Record<Library, ZodLibrary>> };
holder.guestLibraries ??= {};
export const libraries = holder.guestLibraries;
