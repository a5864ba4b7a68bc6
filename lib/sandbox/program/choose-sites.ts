import type * as t from "@babel/types";
import { chainOf, type DefinitionSite, siteLabels } from "./find-sites";
import { declaredNames, freeNames } from "./names";
import type { ModuleLinks } from "./read-links";
import type { Script } from "./strip-types";
import { firstNameOf, lastNameOf } from "./syntax";

export type ReadFile = { script: Script; links: ModuleLinks; sites: DefinitionSite[] };

function bindingOf({ ancestors }: DefinitionSite): string | undefined {
  return declaredNames(ancestors.find(({ type }) => type === "VariableDeclarator"))[0];
}

export function isDescribed({ node }: Pick<DefinitionSite, "node">): boolean {
  return chainOf(node).some(({ callee }) => /^(describe|meta)$/.test(lastNameOf(callee) ?? ""));
}

/** The names that a file's other declarations use. A described `Base` in `Base.extend()` is not one. */
function usedNames({ script, sites }: ReadFile, hasTools: boolean): Set<string> {
  const users: t.Node[] = script.ast.body.flatMap((statement) => {
    const inner = statement.type === "ExportNamedDeclaration" ? statement.declaration : statement;
    if (!inner || inner.type === "ImportDeclaration") return [];
    const values: t.Node[] =
      inner.type === "VariableDeclaration"
        ? inner.declarations.flatMap(({ init }) => init ?? [])
        : [inner];
    return hasTools ? values : values.filter((value) => chainOf(value).length > 0);
  });
  const ownNames = new Map(sites.map((site) => [site.node, bindingOf(site)]));
  const described = new Set(sites.filter(isDescribed).map(bindingOf));
  return new Set(
    [...users, ...sites.map(({ node }) => node)].flatMap((node) => {
      const [first] = chainOf(node);
      const base = first && firstNameOf(first.callee);
      return freeNames(node)
        .filter((name) => name !== ownNames.get(node))
        .filter((name) => name !== base || !described.has(name));
    }),
  );
}

/** Marks the sites that a group does not offer. They still load, since others may be built on them. */
export function markOmitted(sites: DefinitionSite[], omitted: string[] = []): void {
  for (const [at, label] of siteLabels(sites).entries())
    if (omitted.includes(label)) (sites[at] as DefinitionSite).isOmitted = true;
}

/**
 * Each file's sites by index, without helper schemas. If the source has real tools, a bare schema
 * counts only if it is described or exported, and nothing uses it or imports from its file.
 */
export function chooseSites(files: ReadFile[], isGroup = false): Map<number, DefinitionSite>[] {
  if (isGroup)
    return files.map(
      ({ sites }) => new Map([...sites.entries()].filter(([, { kind }]) => kind !== "schema")),
    );
  const hasTools = files.some(({ sites }) => sites.some(({ kind }) => kind !== "schema"));
  const imports = files.flatMap(({ links }) => links.imports.filter(({ local }) => local));
  return files.map((file) => {
    const all = [...file.sites.entries()];
    if (file.sites.every(({ kind }) => kind !== "schema")) return new Map(all);
    const used = usedNames(file, hasTools);
    const taken = imports.filter(({ from }) => from === file.script.path);
    for (const { name, as } of taken) if (!as.startsWith("export ")) used.add(name);
    function isTool(site: DefinitionSite): boolean {
      const binding = bindingOf(site);
      if (binding && used.has(binding)) return false;
      const isExported = !binding || file.links.exports.some(([, own]) => own === binding);
      const isOnlyType = file.script.text.includes(`typeof ${binding}>`);
      return (
        !hasTools || (taken.length === 0 && (isDescribed(site) || (isExported && !isOnlyType)))
      );
    }
    return new Map(all.filter(([, site]) => site.kind !== "schema" || isTool(site)));
  });
}
