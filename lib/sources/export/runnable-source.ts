// A copy of the user's modules that loads in an exported agent, where only `ai`, `zod` and Node exist.

import { isBuiltin } from "node:module";
import { posix } from "node:path";
import type * as t from "@babel/types";
import { stemOf } from "@/lib/domain/imports";
import type { Source } from "@/lib/domain/source";
import { isDocument } from "@/lib/sandbox/is-document";
import {
  assignedNames,
  awaits,
  changedNames,
  declaredNames,
  freeNames,
} from "@/lib/sandbox/program/names";
import { DEFAULT_BINDING } from "@/lib/sandbox/program/program";
import { resolveImport } from "@/lib/sandbox/program/read-links";
import { stripTypes } from "@/lib/sandbox/program/strip-types";
import { nameOf, walk, withoutExport } from "@/lib/sandbox/program/syntax";
import { type Code, type CodeFile, readCode, type Splice } from "../patch/code";
import { remove } from "../patch/writing";
import { quote } from "./literals";

const CALLS_MODEL = /^(generate|stream)(Text|Object)$/;
/** The exports of `ai` that older versions share with the version that the agent installs. */
const IN_AI_SDK =
  /^(\*|tool|dynamicTool|(json|zod)Schema|generateId|embed(Many)?|cosineSimilarity|stepCountIs|hasToolCall|Output|(generate|stream)(Text|Object))$/;
/** What a snippet may use without importing it, and the package that has it. */
const IMPLICIT_IMPORTS = new Map([
  ["z", "zod"],
  ...["tool", "dynamicTool", "jsonSchema", "zodSchema"].map((name) => [name, "ai"] as const),
]);
const TYPE_KEYS = [
  "typeAnnotation",
  "returnType",
  "typeParameters",
  "typeArguments",
  "superTypeParameters",
  "superTypeArguments",
  "implements",
];

export type RunnableSource = {
  code: Code;
  /** The top-level statements that the copy leaves out. */
  dropped: Set<t.Node>;
  /** Whether the copy still has everything that this code uses from its module. */
  canRun: (node: t.Node) => boolean;
  /** The text changes that turn the original files into the copy. */
  splices: () => Splice[];
};

function isOnlyTypes(statement: t.Statement): boolean {
  const inner = withoutExport(statement);
  return (
    /^TS(Interface|TypeAlias|Declare)/.test(inner.type) || ("declare" in inner && !!inner.declare)
  );
}

function bindingsOf(statement: t.Statement): string[] {
  const inner = withoutExport(statement);
  const names = inner.type === "TSEnumDeclaration" ? [inner.id.name] : declaredNames(inner);
  return statement.type === "ExportDefaultDeclaration" ? [DEFAULT_BINDING, ...names] : names;
}

/** The names that code needs at run time. JSX counts as one, since the agent has no React. */
function needsOf(node: t.Node): string[] {
  if (node.type === "TSEnumDeclaration") return [];
  let hasJsx = false;
  walk(node, (inner) => {
    hasJsx ||= inner.type.startsWith("JSX");
    for (const key of TYPE_KEYS) Reflect.deleteProperty(inner, key);
  });
  return hasJsx ? ["JSX"] : freeNames(node);
}

function isInstalled(from: string, name: string): boolean {
  return from === "ai" ? IN_AI_SDK.test(name) : /^zod(\/|$)/.test(from) || isBuiltin(from);
}

/** The statements that would run the user's own program when the module loads: its loop, or its prompt. */
function startUpCode(file: CodeFile, needs: Map<t.Statement, string[]>): t.Statement[] {
  const { imports } = file.links;
  const starters = new Set([
    "process",
    ...imports
      .filter(({ from, name }) => CALLS_MODEL.test(name) || /^(node:)?(readline|http)/.test(from))
      .map(({ as }) => as),
  ]);
  // The loop also visits the names that it adds.
  for (const name of starters) {
    for (const [statement, names] of needs) {
      if (names.includes(name)) for (const bound of bindingsOf(statement)) starters.add(bound);
    }
  }
  return [...needs.keys()].filter((statement) => {
    const reached = needs.get(statement)?.filter((name) => starters.has(name)) ?? [];
    if (reached.length === 0) return false;
    if (bindingsOf(statement).length === 0) return changedNames(statement).length === 0;
    const inner = withoutExport(statement);
    const calls =
      inner.type === "VariableDeclaration" ? inner.declarations.map(({ init }) => init) : [];
    const asksModel = calls.some(
      (init) => init?.type === "CallExpression" && CALLS_MODEL.test(nameOf(init.callee) ?? ""),
    );
    return asksModel || (awaits(statement) && reached.some((name) => name !== "process"));
  });
}

/** The variables that are declared without a value, and that a statement or its functions assign. */
function initializedBy(statement: t.Statement, { ast }: CodeFile): string[] {
  const unset = ast.body
    .map(withoutExport)
    .flatMap((inner) => (inner.type === "VariableDeclaration" ? inner.declarations : []))
    .flatMap((declarator) => (declarator.init ? [] : declaredNames(declarator)));
  return assignedNames(statement).filter((name) => unset.includes(name));
}

/** Removes imports that the agent lacks, the code that depends on them, and start-up code. */
export function runnableSource(source: Source): RunnableSource {
  const repaired = source.files.map((file) =>
    isDocument(file) ? file : { path: file.path, text: stripTypes(file, []).text },
  );
  const code = readCode({ ...source, files: repaired });
  const modules = code.files.map((file) => {
    const statements = file.ast.body.filter(
      (one) =>
        !isOnlyTypes(one) &&
        !("specifiers" in one && withoutExport(one) === one) &&
        one.type !== "ExportAllDeclaration",
    );
    const needs = new Map(statements.map((one) => [one, needsOf(withoutExport(one))]));
    const bound = new Set([
      ...statements.flatMap(bindingsOf),
      ...file.links.imports.map(({ as }) => as),
    ]);
    return { file, needs, bound, missing: new Set<string>() };
  });
  type Module = (typeof modules)[number];
  const startUp = new Set(modules.flatMap(({ file, needs }) => startUpCode(file, needs)));
  const dropped = new Set<t.Node>();
  const moduleAt = (path: string): Module | undefined =>
    modules.find(({ file }) => file.path === path);
  const has = ({ bound, missing }: Module, name: string): boolean =>
    bound.has(name) ? !missing.has(name) : IMPLICIT_IMPORTS.has(name) || name in globalThis;

  function exports(path: string, name: string, seen: string[] = []): boolean {
    const module = moduleAt(path);
    if (!module || seen.includes(path)) return !module;
    const { exports: own, exportsAllOf } = module.file.links;
    if (name === "*") return own.every(([, binding]) => !module.missing.has(binding));
    const binding = own.find(([exported]) => exported === name)?.[1] ?? name;
    return (
      (module.bound.has(binding) && !module.missing.has(binding)) ||
      exportsAllOf.some(({ from, local }) => local && exports(from, name, [...seen, path]))
    );
  }

  const progress = (): number =>
    modules.reduce((sum, { missing }) => sum + missing.size, dropped.size);
  for (let before = -1; before < progress(); ) {
    before = progress();
    for (const module of modules) {
      const { file, needs, missing } = module;
      for (const { from, local, name, as } of file.links.imports) {
        if (!(local ? exports(from, name) : isInstalled(from, name))) missing.add(as);
      }
      for (const [statement, names] of needs) {
        if (dropped.has(statement)) continue;
        if (!startUp.has(statement) && names.every((name) => has(module, name))) continue;
        dropped.add(statement);
        const unset = [...changedNames(statement), ...initializedBy(statement, file)];
        for (const name of [...bindingsOf(statement), ...unset]) missing.add(name);
      }
    }
  }

  /** An import or re-export without its missing names, and by a relative path if it had an alias. */
  function relinked(module: Module, statement: t.Statement): Splice[] {
    const { file, missing } = module;
    if (!("source" in statement) || withoutExport(statement) !== statement) return [];
    const written = statement.source?.value;
    const origin = written === undefined ? undefined : resolveImport(written, file.path, source);
    const specifiers = ("specifiers" in statement && statement.specifiers) || [];
    const gone = specifiers.filter((one) => {
      const isReexport = "exported" in one && origin;
      return missing.has(
        isReexport ? `export ${nameOf(one.exported)}` : "local" in one ? one.local.name : "",
      );
    });
    const isAbsent = origin && !origin.local && !isInstalled(origin.from, "*");
    if (isAbsent || (gone.length > 0 && gone.length === specifiers.length))
      return [remove(code, statement)];
    const splices = gone.map((one) => remove(code, one));
    if (origin?.local && statement.source) {
      const folder = posix.dirname(file.path);
      const isExact =
        written?.startsWith(".") && stemOf(posix.join(folder, written)) === stemOf(origin.from);
      if (!isExact)
        splices.push(
          code.replace(statement.source, quote(`./${posix.relative(folder, origin.from)}`)),
        );
    }
    return splices;
  }

  /** Adds the imports that a snippet left out, and one for a `z` that another package re-exported. */
  function implicitImports({ file, needs, bound }: Module): Splice {
    const used = new Set([...needs.values()].flat());
    const reexported = file.ast.body.flatMap((one) =>
      one.type === "ImportDeclaration" && !isInstalled(one.source.value, "*") ? one.specifiers : [],
    );
    const isOpen = (name: string): boolean =>
      !bound.has(name) ||
      (reexported.some(({ local }) => local.name === name) &&
        file.links.imports.some(({ as, from }) => as === name && from === "zod"));
    const lines = [...IMPLICIT_IMPORTS]
      .filter(([name]) => used.has(name) && isOpen(name))
      .map(([name, from]) => `import { ${name} } from ${quote(from)};\n`);
    return { file, start: 0, end: 0, text: lines.join("") };
  }

  return {
    code,
    dropped,
    canRun(node) {
      const module = moduleAt(code.fileOf(node).path);
      return !!module && needsOf(node).every((name) => has(module, name));
    },
    splices: () =>
      modules.flatMap((module) => [
        implicitImports(module),
        ...module.file.ast.body.flatMap((one) =>
          dropped.has(one) ? remove(code, one) : relinked(module, one),
        ),
      ]),
  };
}
