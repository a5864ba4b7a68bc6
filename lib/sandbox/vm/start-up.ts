// Stops handlers from reading variables that the application's start-up code could not set here.

import type { CodeChunk, Module, Variable } from "../program/program";
import { attempt, MissingDependency, throwOnRead } from "./missing";
import { missingGlobal, scopeWith, type VariableScope } from "./scope";

type Modules = Map<string, { module: Module; scope: VariableScope }>;

/** The scope that declares a top-level variable, and its name there. Undefined outside the source. */
function declarationOf(
  modules: Modules,
  [path, name]: Variable,
): [VariableScope, string] | undefined {
  const own = modules.get(path);
  if (!own || !(name in own.scope.values)) return undefined;
  const entry = own.module.imports.find(({ as }) => as === name);
  if (!entry) return [own.scope, name];
  const origin = own.scope.origins.get(name)?.();
  return origin?.uses[0] ? [origin.scope, origin.uses[0]] : undefined;
}

function errorOnReading(modules: Modules, [path, name]: Variable): unknown {
  const scope = modules.get(path)?.scope;
  if (!scope) return undefined;
  const holder = scopeWith(scope, name);
  if (!holder && name === "fetch")
    return new MissingDependency("`fetch`, which works only during a call");
  const read = attempt(() => holder?.values[name]);
  return "error" in read ? read.error : holder ? undefined : missingGlobal(name);
}

/**
 * If a statement failed or has a missing dependency, makes each variable that it should have changed
 * throw when read. The statement may have caught the error, or may hit it only later.
 */
export function checkStartUp(
  modules: Modules,
  { startUp, line }: CodeChunk,
  failure: unknown,
): void {
  const errors = startUp?.reads.map((variable) => errorOnReading(modules, variable));
  const cause = failure ?? errors?.find((error) => error instanceof MissingDependency);
  if (!startUp || cause === undefined) return;
  for (const variable of startUp.changes) {
    const [scope, name] = declarationOf(modules, variable) ?? [];
    if (!scope || !name || "error" in attempt(() => scope.values[name])) continue;
    const explained = ({ needs, isParameter, file }: MissingDependency): MissingDependency =>
      new MissingDependency(
        `\`${name}\`, which is set by start-up code (line ${line}) that needs ${needs}`,
        isParameter,
        file,
      );
    throwOnRead(scope.values, name, cause instanceof MissingDependency ? explained(cause) : cause);
  }
}

/** Makes a variable throw when read if it is still empty and the code that assigns it never ran. */
export function checkEmptyVariables(modules: Modules): void {
  for (const { module, scope } of modules.values()) {
    for (const name of module.chunks.flatMap(({ setElsewhere = [] }) => setElsewhere)) {
      const read = attempt(() => scope.values[name]);
      if ("error" in read || (read.value ?? null) !== null) continue;
      const needs = `\`${name}\`, which only gets its value when the application runs`;
      throwOnRead(scope.values, name, new MissingDependency(needs));
    }
  }
}
