import type * as t from "@babel/types";
import type { Source, SourceFile } from "@/lib/domain/source";
import type { ToolSpec } from "@/lib/domain/tool";
import { isDocument } from "@/lib/sandbox/is-document";
import { type DefinitionSite, findSites } from "@/lib/sandbox/program/find-sites";
import { freeNames, localNames } from "@/lib/sandbox/program/names";
import { isCall, isTypeWrapper, keyOf, memberOf, nameOf } from "@/lib/sandbox/program/syntax";
import { applyCandidate, type Splice } from "../patch/code";
import { key, member } from "./literals";
import { runnableSource } from "./runnable-source";

/** Where an exported agent finds a user's tool. `accessor` is appended to the module's namespace. */
type Reusable = { path: string; accessor: string };

const SAFE_PATH = /^(?!.*(^|\/)\.\.?\/)[\w@([][\w@./ ()[\]-]*\.\w+$/;
const ES_MODULE = /\.(m?[jt]s|[jt]sx)$/;
/** The export that is added for tools which their module does not export itself. */
const ADDED_EXPORT = "toolsForTheAgent";

/** The source's tools that an exported agent can run, by id, and a copy of the source for it. */
export function reusableHandlers(
  whole: Source,
  tools: ToolSpec[],
): { handlers: Map<string, Reusable>; files: SourceFile[] } {
  // Node cannot import text, so the code that does is left out, as for a missing file.
  const source = { ...whole, files: whole.files.filter(({ isText }) => !isText) };
  const handlers = new Map<string, Reusable>();
  const own = tools.filter(({ place }) => place.sourceId === source.id);
  const canCopy = source.files.every(
    (file) => SAFE_PATH.test(file.path) && (isDocument(file) || ES_MODULE.test(file.path)),
  );
  if (own.length === 0 || !canCopy) return { handlers, files: [] };
  const { code, dropped, canRun, splices } = runnableSource(source);
  const additions: Splice[] = [];
  for (const file of code.files) {
    const sites = findSites(file.ast);
    const added: string[] = [];
    for (const { id, place } of own.filter(({ place }) => place.file === file.path)) {
      const onLine = sites.filter(({ node }) => holdsLine(node, place.line ?? 0));
      const [site, other] = onLine.length > 1 ? onLine.filter(({ label }) => label === id) : onLine;
      if (!site || other || !canCallDirectly(site) || !canRun(site.node)) continue;
      const [, statement = site.node] = site.ancestors;
      const [variable, ...keys] = (!dropped.has(statement) && pathTo(site)) || [];
      if (variable && statement.type.startsWith("Export")) {
        handlers.set(id, { path: file.path, accessor: [variable, ...keys].map(member).join("") });
      } else if (variable || usesNoLocals(site)) {
        const value = variable ? variable + keys.map(member).join("") : code.sourceOf(site.node);
        added.push(`${key(id)}: ${value}`);
        handlers.set(id, { path: file.path, accessor: `.${ADDED_EXPORT}${member(id)}` });
      }
    }
    if (added.length === 0) continue;
    // Not indented, since lines inside a template literal are text.
    const text = `\n\nexport const ${ADDED_EXPORT} = {\n  ${added.join(",\n  ")},\n};\n`;
    additions.push({ file, start: file.text.length, end: file.text.length, text });
  }
  const modules = applyCandidate(code.files, [...splices(), ...additions]);
  const files = [...modules, ...source.files.filter(isDocument)];
  return { handlers, files: files.map(({ path, text }) => ({ path, text })) };
}

function holdsLine({ loc }: t.Node, line: number): boolean {
  return !!loc && loc.start.line <= line && line <= loc.end.line;
}

/** Whether `execute` can be called directly. Other frameworks and wrappers call it differently. */
function canCallDirectly({ kind, callee = "", config, name, ancestors }: DefinitionSite): boolean {
  const isWrapped = isCall(ancestors.findLast((node) => !isTypeWrapper(node)));
  if (!config || !memberOf(config, ["execute"]) || isWrapped) return false;
  return kind === "object" || (/^(tool|dynamicTool)$/.test(callee) && !name);
}

/** Whether the tool uses no variable of the functions around it, so it can be moved out of them. */
function usesNoLocals({ node, ancestors }: DefinitionSite): boolean {
  const locals = ancestors.slice(1).flatMap(localNames);
  return !freeNames(node).some((name) => locals.includes(name));
}

/** The top-level variable that holds the tool, and the keys that lead to it from there. */
function pathTo({ ancestors }: DefinitionSite): string[] | undefined {
  const steps: (string | undefined)[] = [];
  for (const node of ancestors.slice(1).filter((one) => !isTypeWrapper(one))) {
    if (node.type === "ExportDefaultDeclaration") steps.push("default");
    else if (node.type === "VariableDeclarator") steps.push(nameOf(node.id));
    else if (node.type === "ObjectProperty") steps.push(keyOf(node));
    else if (!/^(ExportNamedDeclaration|VariableDeclaration|ObjectExpression)$/.test(node.type))
      return undefined;
  }
  return steps.every((step) => step !== undefined) ? steps : undefined;
}
