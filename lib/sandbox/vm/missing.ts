import { namesFile } from "@/lib/domain/imports";

/** Thrown when code uses something that exists only in its real application. */
export class MissingDependency extends Error {
  constructor(
    /** What is missing, worded to complete the sentence "It needs ...". */
    readonly needs: string,
    /** Whether it is a function's parameter, rather than an import or a global. */
    readonly isParameter = false,
    /** The import specifier, if what is missing is one of the user's files. */
    readonly file?: string,
  ) {
    super(`This needs ${needs}.`);
  }
}

export function missingImport(name: string, from: string): MissingDependency {
  const what = name === "*" ? `"${from}"` : `\`${name}\` from "${from}"`;
  const isFile = namesFile(from);
  return new MissingDependency(
    `${what}, ${isFile ? "a file that this source does not hold" : "a package that the sandbox does not have"}`,
    false,
    isFile ? from : undefined,
  );
}

export function missingFeature(name: string): MissingDependency {
  return new MissingDependency(`\`${name}\`, which the sandbox does not have`);
}

/** The first missing dependency of one call. It is kept here because the handler may catch it. */
export type CallState = { missing?: MissingDependency };
let callState: CallState = {};

/** The state of the call that is running. Code that resumes after a wait must restore it. */
export const currentCallState = (): CallState => callState;
export function setCallState(resumed: CallState): CallState {
  callState = resumed;
  return callState;
}

export function recordIfMissing(error: unknown): unknown {
  if (error instanceof MissingDependency) callState.missing ??= error;
  return error;
}

/** Throws the error. If it is a missing dependency, it is first recorded for the current call. */
export function raise(error: unknown): never {
  throw recordIfMissing(error);
}

/** An object that throws `MissingDependency` on every read. */
export function unavailable(path: string): object {
  function refuse(_target: object, key?: string | symbol): never {
    return raise(missingFeature(typeof key === "string" ? `${path}.${key}` : path));
  }
  return new Proxy({}, { get: refuse, has: refuse, ownKeys: refuse });
}

/** A class whose instances can be passed on, as a server is to the functions that add its tools, but not used. */
export function standInClass(error: MissingDependency): object {
  const refuse = (): never => raise(error);
  const traps = { get: refuse, has: refuse, ownKeys: refuse, apply: refuse };
  return new Proxy(class {}, { ...traps, construct: () => new Proxy({}, traps) });
}

/** Keys that `await`, JSON and Zod look for on any object, and that must not throw. */
const PROBED = /^(then|toJSON|_.*|~.*)$/;

/** Makes reading a member that the object does not have throw, instead of giving `undefined`. */
export function throwOnUnknownKeys<Target extends object>(
  target: Target,
  errorFor: (key: string) => Error,
): Target {
  const fallback = new Proxy(Object.getPrototypeOf(target), {
    get: (inherited, key, receiver) =>
      typeof key === "symbol" || key in inherited || PROBED.test(key)
        ? Reflect.get(inherited, key, receiver)
        : raise(errorFor(key)),
  });
  return Object.setPrototypeOf(target, fallback);
}

/** Marks an API of Node or of a package, of which the sandbox implements only these members. */
export function partial<Target extends object>(name: string, target: Target): Target {
  return throwOnUnknownKeys(target, (key) => missingFeature(`${name}.${key}`));
}

/** Defines a getter that is replaced by a plain value when the property is assigned. */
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

export function throwOnRead(target: object, name: string, error: unknown): void {
  defineGetter(target, name, () => raise(error));
}

export type ValueOrError<Value = unknown> = { value: Value } | { error: unknown };

export function attempt<Value>(read: () => Value): ValueOrError<Value> {
  try {
    return { value: read() };
  } catch (error) {
    return { error };
  }
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}
