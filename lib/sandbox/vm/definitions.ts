import type { CompiledSite, Module } from "../program/program";
import { TOOL_KEYS } from "../program/program";
import { attempt, isRecord, throwOnRead, type ValueOrError } from "./missing";
import type { Exports } from "./packages";
import { isZodString, toJsonSchema, zodOf } from "./schemas";
import type { VariableScope } from "./scope";

type Parts = Partial<Record<keyof typeof TOOL_KEYS, ValueOrError>>;

/** The call of the user's own function that made a tool. */
export type FactoryCall = Pick<CompiledSite, "key" | "label" | "isOmitted"> & { result?: unknown };

/** One evaluation of a definition site. A site in a loop or a factory gives several. */
export type DefinedTool = {
  site: CompiledSite;
  /** Where the handler's variables are looked up. `isEntered` if `enterFunctions` made that scope. */
  scope: VariableScope;
  isEntered: boolean;
  parts: Parts;
  config: Record<string, unknown>;
  /** Whether it was defined in the MCP SDK's style, with its name first and its handler last. */
  isMcp?: boolean;
  /** What the defining call returned, used to find the variable or key that holds the tool. */
  value: unknown;
  call?: FactoryCall;
  /** Why the site as a whole could not be evaluated. */
  failure?: { error: unknown };
};

class FailedPart {
  constructor(readonly error: unknown) {}
}

export function part(read: () => unknown): unknown {
  const result = attempt(read);
  return "error" in result ? new FailedPart(result.error) : result.value;
}

function toValueOrError(value: unknown): ValueOrError {
  return value instanceof FailedPart ? { error: value.error } : { value };
}

/** Makes each member whose evaluation failed throw that error when it is read. */
export function withParts(object: object): object {
  for (const [key, { value }] of Object.entries(Object.getOwnPropertyDescriptors(object))) {
    if (value instanceof FailedPart) throwOnRead(object, key, value.error);
  }
  return object;
}

function partsIn(config: Record<string, unknown>): Parts {
  withParts(config);
  return Object.fromEntries(
    Object.entries(TOOL_KEYS).flatMap(([name, keys]) => {
      const reads = keys.filter((key) => key in config).map((key) => attempt(() => config[key]));
      const found = reads.find((read) => "error" in read || (read.value ?? null) !== null);
      return found ? [[name, found]] : [];
    }),
  );
}

function isAnnotations(value: unknown): boolean {
  return (
    isRecord(value) &&
    Object.keys(value).some((key) => /Hint$|^title$/.test(key)) &&
    !zodOf(value) &&
    !("type" in value)
  );
}

/** Reads the MCP SDK's `tool(name, description?, shape?, annotations?, handler)`. */
function readPositional([name, ...rest]: unknown[]): Pick<DefinedTool, "parts" | "config"> {
  const parts: Parts = { name: toValueOrError(name) };
  const config = { annotations: rest.find(isAnnotations) };
  const given = rest.filter((value) => value !== config.annotations);
  const callable = given.findIndex((value) => typeof value === "function");
  const [handler] = given.splice(callable);
  parts.handler = toValueOrError(handler);
  if (typeof given[0] === "string" || given.length > 1)
    parts.description = toValueOrError(given.shift());
  if (given[0] !== undefined) parts.schema = toValueOrError(given[0]);
  return { parts, config };
}

/** For a tool that takes one string, LangChain asks the model for `{ input }` and passes the string. */
function withTextInput(parts: Parts): Parts {
  const zod = zodOf(valueIn(parts.schema));
  if (parts.schema && !(zod && isZodString(zod))) return parts;
  const input = zod ? toJsonSchema(zod) : { type: "string" };
  const schema = { value: { type: "object", properties: { input } } };
  const handler = valueIn(parts.handler);
  if (typeof handler !== "function") return { ...parts, schema };
  function withText(this: unknown, data: { input?: string }, ...rest: unknown[]): unknown {
    return (handler as (...given: unknown[]) => unknown).call(this, data.input, ...rest);
  }
  return { ...parts, schema, handler: { value: withText } };
}

/** Finds a tool's name, description, schemas and handler in the arguments of the defining call. */
export function readArguments(
  site: CompiledSite,
  given: unknown[],
): Omit<DefinedTool, "site" | "scope" | "isEntered"> {
  const [first, second, third] = given;
  const isConfig = (value: unknown): value is Record<string, unknown> =>
    isRecord(value) && !(value instanceof FailedPart);
  if (site.kind === "schema")
    return {
      parts: { schema: toValueOrError(first) },
      config: {},
      value: first instanceof FailedPart ? undefined : first,
    };
  if (isConfig(first)) {
    const handler = second !== undefined &&
      !isConfig(second) && { handler: toValueOrError(second) };
    const parts = { ...partsIn(first), ...handler };
    const mayTakeText = site.callee === "DynamicTool" || site.kind === "class";
    return { parts: mayTakeText ? withTextInput(parts) : parts, config: first, value: first };
  }
  if (isConfig(second) && (given.length === 2 || site.callee === "registerTool")) {
    const isNamed = typeof first === "string" || given.length > 2;
    const beside: Parts = isNamed
      ? { name: toValueOrError(first) }
      : { handler: toValueOrError(first) };
    if (third !== undefined) beside.handler = toValueOrError(third);
    const written = { ...partsIn(second), ...beside };
    const mayTakeText = site.callee === "tool" && !isNamed;
    const isMcp = third !== undefined;
    const parts = mayTakeText ? withTextInput(written) : written;
    return { parts, config: second, value: second, isMcp };
  }
  if (site.callee === "tool" && typeof first !== "function" && given.length > 1) {
    return { ...readPositional(given), value: {}, isMcp: true };
  }
  const failed = given.findLast((value) => value instanceof FailedPart);
  const error = failed ? failed.error : new TypeError("Its definition is not an object.");
  return { parts: {}, config: {}, value: {}, failure: { error } };
}

export function valueIn(read: ValueOrError | undefined): unknown {
  return read && "value" in read ? read.value : undefined;
}

export type LoadedModule = {
  module: Module;
  scope: VariableScope;
  exports: Exports;
  definitions: DefinedTool[];
  /** The function scope that `enterFunctions` is running, after the top level has run. */
  entered?: VariableScope;
};
