import { messageOf } from "@/lib/utils/errors";
import { HOOKS, type Piece } from "../program/program";
import { compile, noteInterrupt } from "./host";
import { attempt, Missing, missingFeature, poison } from "./missing";

/** Variables are stored as properties, so that reading one whose declaration failed can throw. */
export type Scope = {
  file: string;
  values: Record<string, unknown>;
  /** For each variable, the names that its declaration uses and the scope to look them up in. */
  origins: Map<string, () => { uses: string[]; scope: Scope } | undefined>;
  parent?: Scope;
};

export function createScope(file: string, parent?: Scope): Scope {
  return { file, values: Object.create(null), origins: new Map(), parent };
}

function chainOf(scope: Scope | undefined): Scope[] {
  return scope ? [...chainOf(scope.parent), scope] : [];
}

export function declare(scope: Scope, { declares, uses }: Piece): void {
  for (const name of declares) {
    poison(scope.values, name, new ReferenceError(`\`${name}\` is used before it is defined`));
    scope.origins.set(name, () => ({ uses, scope }));
  }
}

async function evaluate(scope: Scope, { code, line }: Piece): Promise<void> {
  const chain = chainOf(scope).map(({ values }) => values);
  const scopes = chain.map((_, depth) => `with (${HOOKS}Scopes[${depth}])`).join(" ");
  const wrapped = `(function (${HOOKS}Scopes) { ${scopes} return async function () { "use strict"; ${code}\n} })`;
  const enter = attempt(() => compile(wrapped, { file: scope.file, line }));
  if ("error" in enter) {
    throw new Missing(
      `syntax that the sandbox cannot run, at line ${line} (${messageOf(enter.error)})`,
    );
  }
  await (enter.value as (scopes: object[]) => () => Promise<void>)(chain)();
}

export function scopeWith(scope: Scope, name: string): Scope | undefined {
  return chainOf(scope).findLast(({ values }) => name in values);
}

/** Runs a statement. If it throws, reading a variable that it would have set throws too. */
export async function run(scope: Scope, piece: Piece): Promise<{ error: unknown } | undefined> {
  try {
    await evaluate(scope, piece);
    return undefined;
  } catch (error) {
    noteInterrupt(error);
    for (const name of [...piece.declares, ...piece.changes]) {
      const holder = scopeWith(scope, name);
      if (holder?.parent) poison(holder.values, name, error);
    }
    return { error };
  }
}

export function globalLack(name: string): Missing | undefined {
  if (name === "this") return new Missing("`this`, an object that only the application creates");
  if (name === "import") return missingFeature("import()");
  if (name === "process") return missingFeature("process.env");
  if (!(name in globalThis)) return new Missing(`\`${name}\`, which is not defined in this source`);
  const read = attempt(() => Reflect.get(globalThis, name));
  return "error" in read ? missingFeature(name) : undefined;
}

/**
 * The error of the first missing or broken dependency of these names, direct or indirect. `seen`
 * also collects the globals that they use.
 */
export function firstLack(scope: Scope, names: string[], seen = new Set<unknown>()): unknown {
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
    const lack = holder ? made && firstLack(made.scope, made.uses, seen) : globalLack(name);
    if (lack) return lack;
  }
  return undefined;
}
