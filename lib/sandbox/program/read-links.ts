import { posix } from "node:path";
import type * as t from "@babel/types";
import { endsAlike, namesFile, stemOf } from "@/lib/domain/imports";
import type { Source } from "@/lib/domain/source";
import { groupBy, memoized } from "@/lib/utils/collections";
import { declaredNames } from "./names";
import { DEFAULT_BINDING, type ImportSource, type Module, zodLibrary } from "./program";
import { keyOf, nameOf, textOf } from "./syntax";

export type ModuleLinks = Pick<Module, "imports" | "exports" | "exportsAllOf">;

const stem = (path: string): string => stemOf(posix.normalize(path)) || ".";
const pathsByStem = memoized((files: Source["files"]) =>
  groupBy(
    files.map(({ path }) => path),
    stem,
  ),
);

/**
 * Finds the source file for an import. Pasted files lose their folders and path aliases, so without
 * an exact match it takes the only file whose path has the same ending.
 */
export function resolveImport(
  specifier: string,
  importer: string,
  { files, aliases, group }: Pick<Source, "files" | "aliases" | "group">,
): ImportSource {
  const joined = posix.join(posix.dirname(importer), specifier.replace(/\?raw$/, ""));
  const exact = specifier.startsWith(".") ? [stem(joined), `${joined}.json`] : [];
  const aliased = aliases?.[`${importer} ${specifier}`] ?? aliases?.[specifier];
  const byStem = pathsByStem(files);
  const others = (paths: string[] = []): string[] => paths.filter((path) => path !== importer);
  const [named] = [
    ...others(aliased === undefined ? [] : byStem.get(stem(aliased))).filter(
      (path) => path === aliased,
    ),
    ...exact.flatMap((one) => others(byStem.get(one))),
  ];
  if (named !== undefined) return { from: named, local: true };
  // A group leaves out files on purpose, and another of the same name must not take their place.
  const [alike, other] = group
    ? []
    : others(files.map(({ path }) => path)).filter((path) => endsAlike(specifier, path));
  return alike !== undefined && !other
    ? { from: alike, local: true }
    : { from: specifier, local: false };
}

/** The export that `const x = require("...").x` picks. */
function pickedBy({ id, init }: t.VariableDeclarator): t.MemberExpression | undefined {
  return id.type === "Identifier" && init?.type === "MemberExpression" && !init.computed
    ? init
    : undefined;
}

/** The module that `const x = require("...")` loads. */
export function requiredBy(declarator: t.VariableDeclarator): string | undefined {
  const call = pickedBy(declarator)?.object ?? declarator.init;
  if (call?.type !== "CallExpression" || nameOf(call.callee) !== "require") return undefined;
  return call.arguments[0] && textOf(call.arguments[0]);
}

function importedName(specifier: t.ImportDeclaration["specifiers"][number]): string {
  if (specifier.type === "ImportSpecifier") return nameOf(specifier.imported) ?? "";
  return specifier.type === "ImportDefaultSpecifier" ? "default" : "*";
}

export function readLinks(
  program: t.Program,
  resolve: (specifier: string) => ImportSource,
): ModuleLinks {
  const links: ModuleLinks = { imports: [], exports: [], exportsAllOf: [] };
  function take(specifier: string, name: string, as: string): string {
    // Packages such as Genkit re-export Zod's `z`. We cannot assume that of a missing user file.
    const isReexported =
      name === "z" &&
      !namesFile(specifier) &&
      !resolve(specifier).local &&
      !zodLibrary(specifier, 4);
    links.imports.push({ ...resolve(isReexported ? "zod" : specifier), name, as });
    return as;
  }
  for (const statement of program.body) {
    if (statement.type === "ImportDeclaration") {
      for (const specifier of statement.specifiers) {
        take(statement.source.value, importedName(specifier), specifier.local.name);
      }
    } else if (statement.type === "VariableDeclaration") {
      for (const declarator of statement.declarations) {
        const from = requiredBy(declarator);
        if (from === undefined) continue;
        const { id } = declarator;
        const whole = nameOf(pickedBy(declarator)?.property) ?? "*";
        for (const target of id.type === "ObjectPattern" ? id.properties : [id]) {
          for (const as of declaredNames(target)) take(from, keyOf(target) ?? whole, as);
        }
      }
    } else if (statement.type === "ExportAllDeclaration") {
      links.exportsAllOf.push(resolve(statement.source.value));
    } else if (statement.type === "ExportDefaultDeclaration") {
      links.exports.push(["default", declaredNames(statement.declaration)[0] ?? DEFAULT_BINDING]);
    } else if (statement.type === "ExportNamedDeclaration") {
      for (const name of declaredNames(statement)) links.exports.push([name, name]);
      for (const specifier of statement.specifiers) {
        const exported = nameOf(specifier.exported) ?? "";
        const name = specifier.type === "ExportSpecifier" ? specifier.local.name : "*";
        const { source } = statement;
        links.exports.push([
          exported,
          source ? take(source.value, name, `export ${exported}`) : name,
        ]);
      }
    }
  }
  return links;
}
