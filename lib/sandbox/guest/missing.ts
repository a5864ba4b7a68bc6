import { namesFile } from "@/lib/domain/imports";

/** Thrown where code reaches for something that only its real application has. */
export class Missing extends Error {
  constructor(
    /** Completes "It needs ...". */
    readonly needs: string,
    /** A function's parameter, rather than an import or the environment. */
    readonly isParameter = false,
    /** The import, if it is of one of the user's files. */
    readonly file?: string,
  ) {
    super(`This needs ${needs}.`);
  }
}

export function missingImport(name: string, from: string): Missing {
  const what = name === "*" ? `"${from}"` : `\`${name}\` from "${from}"`;
  const isFile = namesFile(from);
  return new Missing(
    `${what}, ${isFile ? "a file that this source does not hold" : "a package that the sandbox does not have"}`,
    false,
    isFile ? from : undefined,
  );
}

export function missingFeature(name: string): Missing {
  return new Missing(`\`${name}\`, which the sandbox does not have`);
}

/** An object of which nothing can be read. */
export function absent(path: string): object {
  function refuse(_target: object, key?: string | symbol): never {
    throw missingFeature(typeof key === "string" ? `${path}.${key}` : path);
  }
  return new Proxy({}, { get: refuse, has: refuse, ownKeys: refuse });
}

/** Makes reading a property throw, until something is assigned to it. */
export function defineGetter(target: object, name: string, get: () => unknown): void {
  Object.defineProperty(target, name, {
    configurable: true,
    enumerable: true,
    get,
    set(value: unknown) {
      Object.defineProperty(target, name, { value, writable: true, configurable: true });
    },
  });
}

export function poison(target: object, name: string, error: unknown): void {
  defineGetter(target, name, () => {
    throw error;
  });
}

export type Attempt<Value = unknown> = { value: Value } | { error: unknown };

export function attempt<Value>(read: () => Value): Attempt<Value> {
  try {
    return { value: read() };
  } catch (error) {
    return { error };
  }
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}
