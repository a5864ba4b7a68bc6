// Says where a name in one of the user's files gets its value, without running anything.
import type * as t from "@babel/types";
import type { LinkedFile } from "@/lib/domain/folder-search";
import { CODE_FILE } from "@/lib/domain/imports";
import { type DefinitionSite, findSites } from "@/lib/sandbox/program/find-sites";
import {
  changedBy,
  changedNames,
  declaredNames,
  parameterNames,
  statementsOf,
} from "@/lib/sandbox/program/names";
import { DEFAULT_BINDING } from "@/lib/sandbox/program/program";
import { type ModuleLinks, readLinks, requiredBy } from "@/lib/sandbox/program/read-links";
import { stripTypes } from "@/lib/sandbox/program/strip-types";
import { keyOf, lastNameOf, walk, withoutExport } from "@/lib/sandbox/program/syntax";
import type { SourceProblem } from "@/lib/sandbox/protocol";
import { getOrInsert, groupByEach, memoized } from "@/lib/utils/collections";

export type ParsedFile = LinkedFile & {
  /** Its text without types, which `ast` describes. */
  code: string;
  ast: t.Program;
  links: ModuleLinks;
  sites: DefinitionSite[];
  syntaxErrors: SourceProblem[];
};

/** A node, with the file and the nodes that it is in. */
export type Located<Node extends t.Node = t.Node> = {
  file: ParsedFile;
  node: Node;
  ancestors: t.Node[];
};

export type Binding = {
  /** What it is declared as. A module's namespace has one for each export. */
  values: Located[];
  /** The statements that add to it. */
  changes: Located[];
  /** The files that the name passes through. */
  through: string[];
  /** Set if it is imported from a package, or from a file that is missing. */
  from?: string;
  /** Whether `values` is already the member that was asked for. */
  isMember?: boolean;
};

export type ModuleGraph = {
  fileAt: (path: string) => ParsedFile | undefined;
  /** The binding of a name at some place, or of `name.member` if the name is a module. */
  lookUp: (name: string, at: Located, member?: string) => Binding;
  /** What a class gives to `this.name`. */
  lookUpField: (name: string, at: Located) => Binding;
};

const UNKNOWN: Binding = { values: [], changes: [], through: [] };

export function inside(parent: Located, node: t.Node): Located {
  return { file: parent.file, node, ancestors: [...parent.ancestors, parent.node] };
}

export const topOf = (file: ParsedFile): Located => ({ file, node: file.ast, ancestors: [] });

function parse(file: LinkedFile): ParsedFile {
  const syntaxErrors: SourceProblem[] = [];
  const text = CODE_FILE.test(file.path) ? file.text : "";
  const { code, ast } = stripTypes({ path: file.path, text }, syntaxErrors);
  const links = readLinks(ast, (specifier) => {
    const local = Object.hasOwn(file.imports, specifier) && file.imports[specifier];
    return { from: local || specifier, local: !!local };
  });
  return { ...file, code, ast, links, sites: findSites(ast), syntaxErrors };
}

function namesDeclaredBy(statement: t.Statement): string[] {
  if (statement.type !== "ExportDefaultDeclaration") return declaredNames(statement);
  return [DEFAULT_BINDING, ...declaredNames(statement.declaration)];
}

const declarationsIn = memoized((scope: t.Node) =>
  groupByEach(statementsOf(scope), namesDeclaredBy),
);
const changesIn = memoized((scope: t.Node) => groupByEach(statementsOf(scope), changedNames));

/** A plain variable's first value, or else the whole declarator or declaration. */
function valuesIn(statement: t.Statement, name: string): t.Node[] {
  const node = withoutExport(statement);
  if (node.type !== "VariableDeclaration") return [node];
  return node.declarations
    .filter((one) => declaredNames(one).includes(name) && !requiredBy(one))
    .flatMap((one) => (one.id.type === "Identifier" ? (one.init ?? []) : one));
}

type Field = [node: t.Node, ancestors: t.Node[]];

/** By name: a class's members, and the code that changes `this.name`. */
const fieldsOf = memoized((body: t.Node) => {
  const [values, changes] = [new Map<string, Field[]>(), new Map<string, Field[]>()];
  walk(body, (node, above) => {
    const key = above.length === 1 && keyOf(node);
    const value: Field | null | undefined =
      node.type === "ClassProperty" ? node.value && [node.value, [body, node]] : [node, [body]];
    if (key && value) getOrInsert(values, key, () => []).push(value);
    const target = changedBy(node);
    if (target?.type === "MemberExpression" && target.object.type === "ThisExpression")
      getOrInsert(changes, lastNameOf(target) ?? "", () => []).push([node, [...above]]);
  });
  return { values, changes };
});

export function createModuleGraph(files: LinkedFile[]): ModuleGraph {
  const byPath = new Map(files.map((file) => [file.path, file]));
  const parsed = new Map<string, ParsedFile>();

  function fileAt(path: string): ParsedFile | undefined {
    const file = byPath.get(path);
    return file && getOrInsert(parsed, path, () => parse(file));
  }

  function exported(path: string, name: string, through: string[], member?: string): Binding {
    const file = fileAt(path);
    if (!file || through.includes(path)) return UNKNOWN;
    const passed = [...through, path];
    const binding = file.links.exports.find(([as]) => as === name)?.[1];
    if (binding) return atTop(file, binding, passed, member);
    for (const { from } of name === "*" ? [] : file.links.exportsAllOf) {
      const found = exported(from, name, passed, member);
      if (found.values.length > 0) return found;
    }
    // A namespace, or a file that exports in some other way, such as CommonJS.
    const isWhole =
      name === "*" || file.links.exports.length + file.links.exportsAllOf.length === 0;
    return isWhole ? { ...UNKNOWN, values: [topOf(file)], through: passed } : UNKNOWN;
  }

  function inScope(scope: Located, name: string): Binding {
    const declared = (declarationsIn(scope.node).get(name) ?? []).flatMap((statement) =>
      valuesIn(statement, name),
    );
    return {
      values: declared.map((node) => inside(scope, node)),
      changes: (changesIn(scope.node).get(name) ?? []).map((node) => inside(scope, node)),
      through: [],
    };
  }

  function atTop(file: ParsedFile, name: string, through: string[], member?: string): Binding {
    const entry = file.links.imports.find(({ as }) => as === name);
    if (!entry) return { ...inScope(topOf(file), name), through };
    if (!entry.local) return { ...UNKNOWN, through, from: entry.from };
    if (entry.name !== "*" || !member) return exported(entry.from, entry.name, through, member);
    return { ...exported(entry.from, member, through), isMember: true };
  }

  function lookUp(name: string, { file, ancestors }: Located, member?: string): Binding {
    for (let depth = ancestors.length - 1; depth > 0; depth--) {
      const node = ancestors[depth] as t.Node;
      if (statementsOf(node).length > 0 && declarationsIn(node).has(name))
        return inScope({ file, node, ancestors: ancestors.slice(0, depth) }, name);
      if (parameterNames(node).includes(name)) return UNKNOWN;
    }
    return atTop(file, name, [], member);
  }

  function lookUpField(name: string, { file, ancestors }: Located): Binding {
    const depth = ancestors.findLastIndex(({ type }) => type === "ClassBody");
    const body = ancestors[depth];
    if (!body) return UNKNOWN;
    const at = ([node, above]: Field): Located => ({
      file,
      node,
      ancestors: [...ancestors.slice(0, depth), ...above],
    });
    const { values, changes } = fieldsOf(body);
    return {
      values: (values.get(name) ?? []).map(at),
      changes: (changes.get(name) ?? []).map(at),
      through: [],
    };
  }

  return { fileAt, lookUp, lookUpField };
}
