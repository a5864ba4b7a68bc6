import type * as t from "@babel/types";
import MagicString from "magic-string";
import { blankFences } from "@/lib/domain/pasted-text";
import type { Source, SourceFile } from "@/lib/domain/source";
import { isDocument } from "@/lib/sandbox/is-document";
import { declaredNames, parameterNames, statementsOf } from "@/lib/sandbox/program/names";
import { type ModuleLinks, readLinks, resolveImport } from "@/lib/sandbox/program/read-links";
import {
  childrenOf,
  isTypeWrapper,
  lastNameOf,
  memberValue,
  rangeOf,
  tryParseTypeScript,
  unwrap,
  walk,
} from "@/lib/sandbox/program/syntax";
import { memoized } from "@/lib/utils/collections";

export type CodeFile = SourceFile & { ast: t.Program; links: ModuleLinks; nodes: t.Node[] };

export type Splice = { file: CodeFile; start: number; end: number; text: string };
/** One way to write an edit. Compiling it shows whether it makes that change and no other. */
export type PatchCandidate = Splice[];
/** A candidate, or the reason why one is impossible. The first reason is shown if none works. */
export type PatchAttempt = PatchCandidate | string;

/** A source's modules as written, for finding and changing things in them. */
export type Code = {
  files: CodeFile[];
  nodes: t.Node[];
  fileOf: (node: t.Node) => CodeFile;
  /** Skips type wrappers such as `as const`. */
  parentOf: (node: t.Node) => t.Node | undefined;
  sourceOf: (node: t.Node) => string;
  replace: (node: t.Node, text: string) => Splice;
  /** Resolves a constant, import, function name or member of a constant object to its value. */
  follow: (node: t.Node) => t.Node | undefined;
};

/** Returns undefined for a file that does not parse as a whole module. */
export const programOf = memoized(({ text }: SourceFile) => tryParseTypeScript(blankFences(text)));

/** Files that do not parse are left out, so that the other files can still be edited. */
export function readCode(source: Pick<Source, "files" | "aliases">): Code {
  const places = new Map<t.Node, { file: CodeFile; parent?: t.Node }>();
  const files = source.files
    .filter((file) => !isDocument(file))
    .flatMap((sourceFile) => {
      const ast = programOf(sourceFile);
      if (!ast) return [];
      const links = readLinks(ast, (from) => resolveImport(from, sourceFile.path, source));
      const file: CodeFile = { ...sourceFile, ast, links, nodes: [] };
      walk(ast, (node, ancestors) => {
        places.set(node, { file, parent: ancestors.findLast((one) => !isTypeWrapper(one)) });
        file.nodes.push(node);
      });
      return file;
    });

  const fileOf = (node: t.Node): CodeFile => places.get(node)?.file as CodeFile;
  const parentOf = (node: t.Node): t.Node | undefined => places.get(node)?.parent;

  function exportOf(path: string, name: string): t.Node | undefined {
    const file = files.find((one) => one.path === path);
    const binding = file?.links.exports.find(([exported]) => exported === name)?.[1];
    return file && binding ? valueOfName(binding, file.ast) : undefined;
  }

  function valueOfName(name: string, scope: t.Node): t.Node | undefined {
    if (parameterNames(scope).includes(name)) return undefined;
    const statement = statementsOf(scope).find((one) => declaredNames(one).includes(name));
    if (statement) {
      const inner = statement.type === "ExportNamedDeclaration" ? statement.declaration : statement;
      if (inner?.type === "FunctionDeclaration") return inner;
      const declarator = childrenOf(inner ?? statement).find((one) =>
        declaredNames(one).includes(name),
      );
      const isPlain =
        declarator?.type === "VariableDeclarator" && declarator.id.type === "Identifier";
      return isPlain && declarator.init ? unwrap(declarator.init) : undefined;
    }
    const parent = parentOf(scope);
    if (parent) return valueOfName(name, parent);
    const imported = fileOf(scope).links.imports.find(({ as }) => as === name);
    return imported && exportOf(imported.from, imported.name);
  }

  function follow(node: t.Node): t.Node | undefined {
    if (node.type === "Identifier") return valueOfName(node.name, node);
    if (node.type !== "MemberExpression") return undefined;
    const key = lastNameOf(node) ?? "";
    const whole = fileOf(node).links.imports.find(({ as }) => as === lastNameOf(node.object));
    if (whole?.name === "*") return exportOf(whole.from, key);
    const object = follow(unwrap(node.object));
    return object?.type === "ObjectExpression" ? memberValue(object, [key]) : undefined;
  }

  return {
    files,
    nodes: [...places.keys()],
    fileOf,
    parentOf,
    follow,
    sourceOf: (node) => fileOf(node).text.slice(rangeOf(node).start, rangeOf(node).end),
    replace: (node, text) => ({ file: fileOf(node), ...rangeOf(node), text }),
  };
}

/** New lines get the file's own line ending. If splices overlap, the outermost one is applied. */
export function applyCandidate(files: SourceFile[], candidate: PatchCandidate): SourceFile[] {
  return files.map((file) => {
    const splices = candidate.filter((splice) => splice.file.path === file.path);
    if (splices.length === 0) return file;
    const patched = new MagicString(file.text);
    const lineEnd = file.text.includes("\r\n") ? "\r\n" : "\n";
    let done = 0;
    for (const { start, end, text } of splices.sort((a, b) => a.start - b.start || b.end - a.end)) {
      if (end <= done && start < done) continue;
      patched.remove(Math.max(start, done), end).appendLeft(end, text.replace(/\r?\n/g, lineEnd));
      done = end;
    }
    return { path: file.path, text: patched.toString() };
  });
}
