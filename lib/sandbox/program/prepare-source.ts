import { withoutBom } from "@/lib/domain/pasted-text";
import type { Source, SourceFile } from "@/lib/domain/source";
import { stringifyJson } from "@/lib/utils/json";
import { isDocument } from "../is-document";
import { findFactoryCalls } from "./assume-defaults";
import { buildModule } from "./build-module";
import { chooseSites, markOmitted, type ReadFile } from "./choose-sites";
import { findRoutes } from "./find-routes";
import { findSites } from "./find-sites";
import type { Module, PreparedSource, Program, ZodBundle } from "./program";
import { zodLibrary } from "./program";
import { readLinks, resolveImport } from "./read-links";
import { analyseStartUp } from "./start-up";
import { stripTypes } from "./strip-types";
import { inferZodVersion } from "./zod-version";

function librariesOf({ imports, chunks }: Module, zod: 3 | 4): ZodBundle[] {
  const imported = imports.flatMap(({ from, local }) => (!local && zodLibrary(from, zod)) || []);
  const assumesZ =
    !imports.some(({ as }) => as === "z") && chunks.some(({ uses }) => uses.includes("z"));
  return assumesZ ? [...imported, `zod${zod}`] : imported;
}

/** Splits users' files into the program that the VM runs. None of their code runs here. */
export function prepareSource(
  source: Source,
  key: string,
  assumesDefaults = false,
): PreparedSource {
  const problems: PreparedSource["problems"] = [];
  function read(file: SourceFile): Omit<ReadFile, "sites"> {
    const script = stripTypes(file, problems);
    return {
      script,
      links: readLinks(script.ast, (from) => resolveImport(from, file.path, source)),
    };
  }
  const code = source.files
    .filter((file) => !isDocument(file))
    .map(read)
    .map((file) => ({ ...file, sites: findSites(file.script.ast) }));
  const imported = code.flatMap(({ links }) =>
    links.imports.flatMap(({ from, local }) => (local ? [from] : [])),
  );
  const data = source.files
    .filter((file) => imported.includes(file.path) && isDocument(file))
    .map(({ path, text, isText }) => {
      const value = isText ? stringifyJson(withoutBom(text)) : text;
      return { ...read({ path, text: `export default ${value}` }), sites: [] };
    });
  const files = [...code, ...data];
  const chosen = chooseSites(files, !!source.group);
  const parts = files.map(({ script, links }, index) => {
    const [found = new Map(), routes] = [chosen[index], findRoutes(script.ast)];
    const toolCode = new Set([...found.values(), ...routes].map(({ node }) => node));
    return { script, links, found, routes, toolCode };
  });
  const startUp = analyseStartUp(parts);
  const factoryCalls = findFactoryCalls(
    files.map(({ script, sites }) => ({ ast: script.ast, sites })),
  );
  for (const [at, { script, sites }] of files.entries())
    markOmitted([...sites, ...(factoryCalls[at] ?? [])], source.group?.omitted[script.path]);
  const modules = parts.map((file, at) =>
    buildModule({ ...file, factoryCalls: factoryCalls[at] ?? [], assumesDefaults }, startUp),
  );
  const zod = source.zod ?? inferZodVersion(files.map(({ script }) => script));
  const libraries = [...new Set(modules.flatMap((module) => librariesOf(module, zod)))].sort();
  const versions = libraries.map((library) => (library === "zod3" ? 3 : 4));
  return {
    key,
    program: JSON.stringify({
      modules,
      zod,
      isGroup: !!source.group,
      assumesDefaults,
    } satisfies Program),
    libraries,
    zod: versions.includes(zod) ? zod : versions[0],
    imported,
    hasFactoryCalls: factoryCalls.flat().some(({ isOmitted }) => !isOmitted),
    problems,
  };
}
