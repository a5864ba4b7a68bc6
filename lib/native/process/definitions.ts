// Collects what instrumented files report, in the form in which the sandbox names its tools.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { type CompiledSite, HOOKS, type Module } from "@/lib/sandbox/program/program";
import { withPartsCalled } from "@/lib/sandbox/vm/call-parts";
import { type LoadedModule, part, readArguments, withParts } from "@/lib/sandbox/vm/definitions";
import { enterFunctions } from "@/lib/sandbox/vm/enter-functions";
import { attempt, isRecord } from "@/lib/sandbox/vm/missing";
import { type NamedTool, nameTools } from "@/lib/sandbox/vm/name-tools";
import { withRoutedHandler } from "@/lib/sandbox/vm/routed-handlers";
import { createScope, declare, run } from "@/lib/sandbox/vm/scope";
import type { LoadPlan } from "../protocol";

type Callable = (...given: unknown[]) => unknown;

export type Definitions = {
  /** The files that have started to load, with their top-level variables. */
  modules: () => LoadedModule[];
  /** The tools in the same files that the group does not offer. */
  omitted: Set<unknown>;
  /** Evaluates the tools that loading did not reach, such as those in a route handler. */
  enterFunctions: () => Promise<void>;
  /** Stops recording, since a handler may define tools at each call. */
  finish: () => Promise<NamedTool[]>;
};

/** What the SDK's own function makes of a definition, if the file imports that function. */
function madeBySdk({ module, scope }: LoadedModule, site: CompiledSite, given: unknown[]): unknown {
  const binding = module.imports.find(({ name }) => name === site.callee)?.as;
  const define = binding && scope.values[binding];
  if (typeof define !== "function") return undefined;
  const isClass = /^[A-Z]/.test(site.callee ?? "");
  return isClass ? Reflect.construct(define, given) : define(...given);
}

export function recordDefinitions({ root, modules, group }: LoadPlan): Definitions {
  const bound = new Map<number, LoadedModule>();
  const lastGiven = new Map<CompiledSite | undefined, unknown[]>();
  const omitted = new Set<unknown>();
  let isRecording = true;

  const siteOf = (id: number, index: number): CompiledSite | undefined =>
    modules[id]?.sites.find((site) => site.index === index);

  /** The hook of the sandbox's own copy of a definition, which `enterFunctions` runs. */
  function define(id: number, index: number): Callable {
    return function defineTool(...given) {
      const [own, site] = [bound.get(id) as LoadedModule, siteOf(id, index) as CompiledSite];
      const read = readArguments(site, given);
      const made = attempt(() => madeBySdk(own, site, given));
      const value = "value" in made && isRecord(made.value) ? made.value : read.value;
      const scope = own.entered ?? own.scope;
      if (isRecording) own.definitions.push({ ...read, value, site, scope, isEntered: true });
      return value;
    };
  }

  const hooks = {
    bind(id: number, variables: Record<string, unknown>): void {
      const module = modules[id] as Module;
      const url = pathToFileURL(join(root, module.path)).href;
      const implicit = createScope(module.path);
      const own = {
        part,
        withParts,
        factory: (_call: unknown, make: Callable) => make(),
        define: (index: number) => define(id, index),
        importMeta: { url },
      };
      // The sandbox lacks the last two, and would report them as missing.
      Object.assign(implicit.values, { [HOOKS]: own, process, import: undefined });
      const scope = { ...createScope(module.path, implicit), values: variables };
      Object.setPrototypeOf(variables, null);
      bound.set(id, { module, scope, exports: {}, definitions: [] });
    },
    given(id: number, index: number, given: unknown[]): unknown[] {
      if (isRecording) lastGiven.set(siteOf(id, index), given);
      return given;
    },
    made(id: number, index: number, value: unknown): unknown {
      const [own, site] = [bound.get(id), siteOf(id, index)];
      if (isRecording && site?.isOmitted) omitted.add(value);
      if (!isRecording || !own || !site) return value;
      const read = readArguments(site, lastGiven.get(site) ?? [value]);
      const made = isRecord(value) ? value : read.value;
      own.definitions.push({ ...read, value: made, site, scope: own.scope, isEntered: false });
      return value;
    },
  };
  Object.defineProperty(globalThis, HOOKS, { value: hooks });

  const loaded = (): LoadedModule[] => modules.flatMap((_, id) => bound.get(id) ?? []);
  return {
    modules: loaded,
    omitted,
    async enterFunctions() {
      for (const own of loaded()) {
        const routers = own.module.chunks.filter(({ declares }) => declares[0]?.startsWith(HOOKS));
        for (const chunk of routers) {
          declare(own.scope, chunk);
          await run(own.scope, chunk);
        }
        await enterFunctions(own);
      }
    },
    async finish() {
      isRecording = false;
      const all = loaded();
      const named = nameTools(all, group !== undefined);
      const called = await Promise.all(named.map((tool) => withPartsCalled(tool, true)));
      return called.map((tool) => withRoutedHandler(tool, all));
    },
  };
}
