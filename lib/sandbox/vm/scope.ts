import { messageOf } from "@/lib/utils/errors";
import { type CodeChunk, HOOKS } from "../program/program";
import { compile, reportIfTimeout } from "./host";
import { attempt, MissingDependency, missingFeature, throwOnRead } from "./missing";

/** Variables are stored as properties, so that reading one whose declaration failed can throw. */
export type VariableScope = {
  file: string;
  values: Record<string, unknown>;
  /** For each variable, the names that its declaration uses and the scope to look them up in. */
  origins: Map<string, () => { uses: string[]; scope: VariableScope } | undefined>;
  parent?: VariableScope;
};

export function createScope(file: string, parent?: VariableScope): VariableScope {
  return { file, values: Object.create(null), origins: new Map(), parent };
}

function chainOf(scope: VariableScope | undefined): VariableScope[] {
  return scope ? [...chainOf(scope.parent), scope] : [];
}

export function declare(scope: VariableScope, { declares, uses }: CodeChunk): void {
  for (const name of declares) {
    throwOnRead(scope.values, name, new ReferenceError(`\`${name}\` is used before it is defined`));
    scope.origins.set(name, () => ({ uses, scope }));
  }
}

async function evaluate(scope: VariableScope, { code, line }: CodeChunk): Promise<void> {
  const chain = chainOf(scope).map(({ values }) => values);
  const scopes = chain.map((_, depth) => `with (${HOOKS}Scopes[${depth}])`).join(" ");
  const wrapped = `(function (${HOOKS}Scopes) { ${scopes} return async function () { "use strict"; ${code}\n} })`;
  const enter = attempt(() => compile(wrapped, { file: scope.file, line }));
  if ("error" in enter) {
    throw new MissingDependency(
      `syntax that the sandbox cannot run, at line ${line} (${messageOf(enter.error)})`,
    );
  }
  await (enter.value as (scopes: object[]) => () => Promise<void>)(chain)();
}

export function scopeWith(scope: VariableScope, name: string): VariableScope | undefined {
  return chainOf(scope).findLast(({ values }) => name in values);
}

/** Runs a statement. If it throws, reading a variable that it would have set throws too. */
export async function run(
  scope: VariableScope,
  chunk: CodeChunk,
): Promise<{ error: unknown } | undefined> {
  try {
    await evaluate(scope, chunk);
    return undefined;
  } catch (error) {
    reportIfTimeout(error);
    for (const name of [...chunk.declares, ...chunk.changes]) {
      const holder = scopeWith(scope, name);
      if (holder?.parent) throwOnRead(holder.values, name, error);
    }
    return { error };
  }
}

export function missingGlobal(name: string): MissingDependency | undefined {
  if (name === "this")
    return new MissingDependency("`this`, an object that only the application creates");
  if (name === "import") return missingFeature("import()");
  if (name === "process") return missingFeature("process.env");
  if (!(name in globalThis))
    return new MissingDependency(`\`${name}\`, which is not defined in this source`);
  const read = attempt(() => Reflect.get(globalThis, name));
  return "error" in read ? missingFeature(name) : undefined;
}

/**
 * The error of the first missing or broken dependency of these names, direct or indirect. `seen`
 * also collects the globals that they use.
 */
export function findDependencyError(
  scope: VariableScope,
  names: string[],
  seen = new Set<unknown>(),
): unknown {
  for (const name of names) {
    const [binding = name, member] = name.split(".");
    const holder = scopeWith(scope, binding);
    // Only the members of an imported module have origins of their own.
    if (member && !holder?.origins.has(name)) continue;
    const read = attempt(() => holder?.values[name]);
    if ("error" in read) return read.error;
    const origin = holder?.origins.get(name);
    if (origin && seen.has(origin)) continue;
    seen.add(holder ? origin : name);
    const made = origin?.();
    const error = holder
      ? made && findDependencyError(made.scope, made.uses, seen)
      : missingGlobal(name);
    if (error) return error;
  }
  return undefined;
}
