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

/** One call's work, and the first gap that it met. The handler may have caught that error. */
export type Work = { gap?: Missing };
let work: Work = {};

/** The work that the running code belongs to. Code that resumes after a wait sets it again. */
export const currentWork = (): Work => work;
export function setWork(resumed: Work): Work {
  work = resumed;
  return work;
}

export function noteGap(error: unknown): unknown {
  if (error instanceof Missing) work.gap ??= error;
  return error;
}

/** Throws the error, and notes it if it is a gap of the sandbox. */
export function reach(error: unknown): never {
  throw noteGap(error);
}

/** An object of which nothing can be read. */
export function absent(path: string): object {
  function refuse(_target: object, key?: string | symbol): never {
    return reach(missingFeature(typeof key === "string" ? `${path}.${key}` : path));
  }
  return new Proxy({}, { get: refuse, has: refuse, ownKeys: refuse });
}

/** What `await`, JSON and Zod look for on any object. */
const PROBED = /^(then|toJSON|_.*|~.*)$/;

/** Makes reading a member that the object lacks a gap, where it would have been `undefined`. */
export function withGaps<Target extends object>(
  target: Target,
  gapAt: (key: string) => Missing,
): Target {
  const fallback = new Proxy(Object.getPrototypeOf(target), {
    get: (inherited, key, receiver) =>
      typeof key === "symbol" || key in inherited || PROBED.test(key)
        ? Reflect.get(inherited, key, receiver)
        : reach(gapAt(key)),
  });
  return Object.setPrototypeOf(target, fallback);
}

/** For something of Node's or a package's, of which the sandbox has only these members. */
export function partial<Target extends object>(name: string, target: Target): Target {
  return withGaps(target, (key) => missingFeature(`${name}.${key}`));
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
  defineGetter(target, name, () => reach(error));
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
