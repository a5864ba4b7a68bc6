import { withoutBom } from "./pasted-text";
import type { Source, SourceFile } from "./source";

// Imports of types alone are left out: they vanish before the code runs.
// A list in braces may hold quotes, in a comment or in a name such as `a as "a-b"`.
const IMPORT =
  /(?:^[ \t]*(?:import|export)\b(?!\s+type\s)(?:(?:[^"';]*?|[\w\s,$]*\{[^{}]*\}\s*)\bfrom)?|\b(?:require|import)\()\s*["']([^"'\n]+)["']/gm;
const FILE_PREFIX = /^(\.\.?(\/|$)|[@~]\/|[#$]\/?)+/;

export const CODE_FILE = /\.[cm]?[jt]sx?$/i;
/** Files whose text a bundler gives to the module that imports them. */
export const TEXT_FILE = /\.(sql|md|txt|prompt|html|graphql|gql)$/i;

/** What a module imports, read without a parser. */
export function importsIn(text: string): string[] {
  return Array.from(withoutBom(text).matchAll(IMPORT), ([, specifier = ""]) => specifier);
}

/** Whether an import is of one of the user's own files, not of a package. */
export function namesFile(specifier: string): boolean {
  return /^(\.|[@~]\/|[#$]|src\/)/.test(specifier);
}

/** A path as an import writes it. */
export function stemOf(path: string): string {
  return path.replace(/\.[cm]?[jt]sx?$/, "").replace(/(^|\/)index$|\/$/, "");
}

/** Whether an import may mean this file, given that either may have lost its folders. */
export function endsAlike(specifier: string, path: string): boolean {
  const tail = `/${stemOf(specifier.replace(FILE_PREFIX, ""))}`;
  const own = `/${stemOf(path)}`;
  return namesFile(specifier) && (own.endsWith(tail) || (own !== "/" && tail.endsWith(own)));
}

function supplies(importers: SourceFile[], others: SourceFile[]): boolean {
  return importers.some((importer) =>
    importsIn(importer.text).some((specifier) => {
      const fits = (file: SourceFile): boolean =>
        file !== importer && endsAlike(specifier, file.path);
      return others.some(fits) && !importers.some(fits);
    }),
  );
}

/** The source that lacks one of these files, or that holds one which they lack. */
export function sourceJoinedBy(files: SourceFile[], sources: Source[]): Source | undefined {
  return sources.find(
    ({ files: held, server }) =>
      !server &&
      !files.some(({ path }) => held.some((file) => file.path === path)) &&
      (supplies(held, files) || supplies(files, held)),
  );
}

/** The source that has an older copy of one of these files. */
export function sourceUpdatedBy(files: SourceFile[], sources: Source[]): Source | undefined {
  return sources.find(
    (source) =>
      !source.server && files.some(({ path }) => source.files.some((held) => held.path === path)),
  );
}
