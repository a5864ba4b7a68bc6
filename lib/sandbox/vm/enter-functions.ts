import type { Block, CompiledSite } from "../program/program";
import type { LoadedModule } from "./definitions";
import { MissingDependency, throwOnRead } from "./missing";
import { createScope, declare, run, type VariableScope } from "./scope";

/**
 * Evaluates the tools that loading the module did not, such as those in a route handler. It runs
 * only the declarations that these tools need from the functions around them, with no arguments.
 * With `only`, it makes the calls of factories instead.
 */
export async function enterFunctions(own: LoadedModule, only?: "factory"): Promise<void> {
  const scopes = new Map<Block, VariableScope>();
  const isDefined = (site: CompiledSite): boolean =>
    own.definitions.some((one) => one.site === site);

  async function enter(block: Block, parent: VariableScope): Promise<VariableScope> {
    const scope = createScope(own.module.path, parent);
    scopes.set(block, scope);
    own.entered = scope;
    for (const name of block.unknown) {
      const needs = `\`${name}\`, which only has a value when the application runs`;
      throwOnRead(scope.values, name, new MissingDependency(needs, true));
    }
    for (const chunk of block.chunks) declare(scope, chunk);
    for (const chunk of block.chunks) await run(scope, chunk);
    return scope;
  }

  async function evaluateSite(site: CompiledSite): Promise<void> {
    let { scope } = own;
    for (const [depth, block] of site.blocks
      .flatMap((index) => own.module.blocks[index] ?? [])
      .entries()) {
      own.entered = scope;
      if (depth === site.loop?.depth) {
        const failure = await run(scope, { ...site.loop.chunk, changes: [] });
        if (only && !failure) return;
      }
      if (!isDefined(site)) scope = scopes.get(block) ?? (await enter(block, scope));
      if (isDefined(site)) return;
    }
    own.entered = scope;
    const failure = await run(scope, site.chunk);
    if (isDefined(site) || only) return;
    own.definitions.push({
      site,
      scope,
      isEntered: true,
      parts: {},
      config: {},
      value: {},
      failure,
    });
  }

  const reached = new Set(own.definitions.map(({ site }) => site));
  for (const site of own.module.sites.filter(({ kind }) => (kind === "factory") === !!only)) {
    if (!site.isOmitted && !reached.has(site) && !isDefined(site)) await evaluateSite(site);
  }
}
