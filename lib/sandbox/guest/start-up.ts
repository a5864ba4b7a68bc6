// Stops handlers from reading variables that the application's start-up code could not set here.

import type { Module, Piece, Variable } from "../program/program";
import { attempt, Missing, poison } from "./missing";
import { globalLack, type Scope, scopeWith } from "./scope";

type Modules = Map<string, { module: Module; scope: Scope }>;

/** The scope that declares a top-level variable, and its name there. Undefined outside the source. */
function declarationOf(modules: Modules, [path, name]: Variable): [Scope, string] | undefined {
  const own = modules.get(path);
  if (!own || !(name in own.scope.values)) return undefined;
  const entry = own.module.imports.find(({ as }) => as === name);
  if (!entry) return [own.scope, name];
  const origin = own.scope.origins.get(name)?.();
  return origin?.uses[0] ? [origin.scope, origin.uses[0]] : undefined;
}

function gapAt(modules: Modules, [path, name]: Variable): unknown {
  const scope = modules.get(path)?.scope;
  if (!scope) return undefined;
  const holder = scopeWith(scope, name);
  if (!holder && name === "fetch") return new Missing("`fetch`, which works only during a call");
  const read = attempt(() => holder?.values[name]);
  return "error" in read ? read.error : holder ? undefined : globalLack(name);
}

/**
 * If a statement failed or has a missing dependency, makes each variable that it should have changed
 * throw when read. The statement may have caught the error, or may hit it only later.
 */
export function checkStartUp(modules: Modules, { startUp, line }: Piece, failure: unknown): void {
  const gaps = startUp?.reads.map((variable) => gapAt(modules, variable));
  const cause = failure ?? gaps?.find((gap) => gap instanceof Missing);
  if (!startUp || cause === undefined) return;
  for (const variable of startUp.changes) {
    const [scope, name] = declarationOf(modules, variable) ?? [];
    if (!scope || !name || "error" in attempt(() => scope.values[name])) continue;
    const explained = ({ needs, isParameter, file }: Missing): Missing =>
      new Missing(
        `\`${name}\`, which is set by start-up code (line ${line}) that needs ${needs}`,
        isParameter,
        file,
      );
    poison(scope.values, name, cause instanceof Missing ? explained(cause) : cause);
  }
}

/** Makes a variable throw when read if it is still empty and the code that assigns it never ran. */
export function checkEmptyVariables(modules: Modules): void {
  for (const { module, scope } of modules.values()) {
    for (const name of module.pieces.flatMap(({ setElsewhere = [] }) => setElsewhere)) {
      const read = attempt(() => scope.values[name]);
      if ("error" in read || (read.value ?? null) !== null) continue;
      const needs = `\`${name}\`, which only gets its value when the application runs`;
      poison(scope.values, name, new Missing(needs));
    }
  }
}
