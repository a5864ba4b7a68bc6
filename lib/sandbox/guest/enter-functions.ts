import type { Block, Site } from "../program/program";
import type { LoadedModule } from "./load";
import { Missing, poison } from "./missing";
import { createScope, declare, run, type Scope } from "./scope";

/**
 * Evaluates the tools that loading the module did not, such as those in a route handler. It runs
 * only the declarations that these tools need from the functions around them, with no arguments.
 */
export async function enterFunctions(own: LoadedModule): Promise<void> {
  const scopes = new Map<Block, Scope>();
  const isDefined = (site: Site): boolean => own.definitions.some((one) => one.site === site);

  async function enter(block: Block, parent: Scope): Promise<Scope> {
    const scope = createScope(own.module.path, parent);
    scopes.set(block, scope);
    own.entered = scope;
    for (const name of block.unknown) {
      const needs = `\`${name}\`, which only has a value when the application runs`;
      poison(scope.values, name, new Missing(needs, true));
    }
    for (const piece of block.pieces) declare(scope, piece);
    for (const piece of block.pieces) await run(scope, piece);
    return scope;
  }

  async function reach(site: Site): Promise<void> {
    let { scope } = own;
    for (const [depth, block] of site.blocks
      .flatMap((index) => own.module.blocks[index] ?? [])
      .entries()) {
      own.entered = scope;
      if (depth === site.loop?.depth) await run(scope, { ...site.loop.piece, changes: [] });
      if (!isDefined(site)) scope = scopes.get(block) ?? (await enter(block, scope));
      if (isDefined(site)) return;
    }
    own.entered = scope;
    const failure = await run(scope, site.piece);
    if (isDefined(site)) return;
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
  for (const site of own.module.sites) {
    if (!reached.has(site) && !isDefined(site)) await reach(site);
  }
}
