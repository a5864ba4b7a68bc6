import {
  type CompiledSite,
  HOOKS,
  type ImportSource,
  type Module,
  type Program,
} from "../program/program";
import type { Location } from "../protocol";
import { type FactoryCall, type LoadedModule, part, readArguments, withParts } from "./definitions";
import { enterFunctions } from "./enter-functions";
import {
  defineGetter,
  MissingDependency,
  missingImport,
  partial,
  raise,
  standInClass,
  unavailable,
} from "./missing";
import { type Exports, IMPLICIT_IMPORTS, packageExports } from "./packages";
import { createScope, declare, findDependencyError, run, type VariableScope } from "./scope";
import { checkEmptyVariables, checkStartUp } from "./start-up";

export type Loaded = {
  modules: LoadedModule[];
  isGroup?: boolean;
  assumesDefaults?: boolean;
  /** Top-level statements that threw. */
  failures: (Location & { error: unknown })[];
};

/** A call such as `main()`. It is skipped if a dependency is missing, since it may retry for ever. */
const STARTS_APPLICATION = /^(await |void )?[\w$]+\(\)\s*(;|\.|$)/;

function bindImport(
  scope: VariableScope,
  entry: Module["imports"][number],
  exports: Exports | undefined,
  assumesDefaults?: boolean,
): void {
  const { name, as, from, local } = entry;
  const isWhole = name === "*" || (name === "default" && !local && exports && !(name in exports));
  defineGetter(scope.values, as, () => {
    if (exports && isWhole) return exports;
    if (exports && name in exports) return exports[name];
    if (local) raise(new MissingDependency(`\`${name}\`, which "${from}" does not export`));
    const error = missingImport(name === "default" ? as : name, from);
    return assumesDefaults && /Server$|^FastMCP$/.test(name) ? standInClass(error) : raise(error);
  });
}

export async function load(program: Program): Promise<Loaded> {
  const loaded = new Map<string, LoadedModule>();
  const failures: Loaded["failures"] = [];

  let isLoading = true;
  let factoryCall: FactoryCall | undefined;

  /** Makes a call, and ties the tools that it defines to it. An inner call belongs to the outer one. */
  function factory(call: FactoryCall, make: () => unknown): unknown {
    if (factoryCall) return make();
    factoryCall = call;
    try {
      call.result = make();
      return call.result;
    } finally {
      factoryCall = undefined;
    }
  }

  /** What a file may use without importing it, since snippets are often pasted without imports. */
  function implicitScope(module: Module, exports: Exports): VariableScope {
    const scope = createScope(module.path);
    const sites = new Map(module.sites.map((site) => [site.index, site]));
    function define(index: number): (...given: unknown[]) => unknown {
      // Not an arrow function, because it may replace a constructor.
      return function defineTool(...given) {
        const site = sites.get(index) as CompiledSite;
        const own = loaded.get(module.path) as LoadedModule;
        const read = readArguments(site, given);
        const where = { scope: own.entered ?? own.scope, isEntered: own.entered !== undefined };
        if (isLoading) own.definitions.push({ ...read, ...where, site, call: factoryCall });
        const { schema } = read.parts;
        if (site.kind === "schema" && schema && "error" in schema) throw schema.error;
        return read.value;
      };
    }
    const z = packageExports("zod", program.zod);
    const hooks = { part, withParts, define, factory, importMeta: unavailable("import.meta") };
    // A file that the user named gets an error for each variable that it needs, and no guess.
    if (program.assumesDefaults && program.isGroup)
      scope.values.process = partial("process", { env: {}, argv: [] });
    const commonJs = {
      get exports(): Exports {
        return exports;
      },
      set exports(value: Exports) {
        Object.assign(exports, value);
      },
    };
    Object.assign(scope.values, IMPLICIT_IMPORTS, z && { z }, {
      [HOOKS]: hooks,
      module: commonJs,
      exports,
    });
    return scope;
  }

  async function link({ from, local }: ImportSource): Promise<Exports | undefined> {
    if (!local) return packageExports(from, program.zod);
    const module = program.modules.find(({ path }) => path === from);
    return module && (await loadModule(module)).exports;
  }

  /** Follows an exported name to the scope that declares it. */
  function originOf(
    path: string,
    name: string,
    depth = 0,
  ): { uses: string[]; scope: VariableScope } | undefined {
    const own = loaded.get(path);
    if (!own || depth > loaded.size) return undefined;
    const binding = own.module.exports.find(([exported]) => exported === name)?.[1];
    if (binding) return { uses: [binding], scope: own.scope };
    return own.module.exportsAllOf.map(({ from }) => originOf(from, name, depth + 1)).find(Boolean);
  }

  async function loadModule(module: Module): Promise<LoadedModule> {
    const known = loaded.get(module.path);
    if (known) return known;
    const exports: Exports = Object.create(null);
    const scope = createScope(module.path, implicitScope(module, exports));
    const own: LoadedModule = { module, scope, exports, definitions: [] };
    loaded.set(module.path, own);
    for (const chunk of module.chunks) declare(scope, chunk);
    for (const [name, binding] of module.exports) {
      defineGetter(exports, name, () => scope.values[binding]);
    }
    for (const chunk of module.chunks) if (chunk.isHoisted) await run(scope, chunk);
    for (const entry of module.imports) {
      const theirs = await link(entry);
      bindImport(scope, entry, theirs, program.assumesDefaults);
      if (!entry.local) continue;
      scope.origins.set(entry.as, () => originOf(entry.from, entry.name));
      for (const member of entry.name === "*" ? Object.keys(theirs ?? {}) : []) {
        scope.origins.set(`${entry.as}.${member}`, () => originOf(entry.from, member));
      }
    }
    for (const origin of module.exportsAllOf) {
      const others = (await link(origin)) ?? {};
      for (const name in others) {
        if (name !== "default" && !(name in exports))
          defineGetter(exports, name, () => others[name]);
      }
    }
    for (const chunk of module.chunks.filter(({ isHoisted }) => !isHoisted)) {
      const error = STARTS_APPLICATION.test(chunk.code) && findDependencyError(scope, chunk.uses);
      const failure =
        error instanceof MissingDependency ? { error: error } : await run(scope, chunk);
      if (failure) failures.push({ ...failure, file: module.path, line: chunk.line });
      checkStartUp(loaded, chunk, failure?.error);
    }
    return own;
  }

  const modules: LoadedModule[] = [];
  for (const module of program.modules) modules.push(await loadModule(module));
  checkEmptyVariables(loaded);
  for (const own of modules) await enterFunctions(own, "factory");
  for (const own of modules) await enterFunctions(own);
  isLoading = false;
  return { modules, failures, isGroup: program.isGroup, assumesDefaults: program.assumesDefaults };
}
