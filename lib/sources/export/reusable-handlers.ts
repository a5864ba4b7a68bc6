import { isBuiltin } from "node:module";
import { posix } from "node:path";
import type * as t from "@babel/types";
import type { Source, SourceFile } from "@/lib/domain/source";
import type { ToolSpec } from "@/lib/domain/tool";
import { isDocument } from "@/lib/sandbox/is-document";
import { type FoundSite, findSites } from "@/lib/sandbox/program/find-sites";
import {
  isTypeWrapper,
  keyOf,
  memberOf,
  nameOf,
  tryParseTypeScript,
} from "@/lib/sandbox/program/syntax";
import { member } from "./literals";

/** Where an exported agent finds a user's own tool: `accessor` follows the module's namespace. */
type Reusable = { path: string; accessor: string };

const INSTALLED = /^(ai|zod)(\/|$)/;
const SAFE_PATH = /^(?!.*(^|\/)\.\.?\/)[\w@][\w@./ -]*\.\w+$/;

/**
 * The tools of a source that an agent can import and run as they are, by id: exported AI SDK tools,
 * in a source that needs nothing but its own files, `ai`, `zod` and Node.
 */
export function reusableHandlers(source: Source, tools: ToolSpec[]): Map<string, Reusable> {
  const found = new Map<string, Reusable>();
  const own = tools.filter(({ place }) => place.sourceId === source.id);
  if (own.length === 0 || !source.files.every(({ path }) => SAFE_PATH.test(path))) return found;
  for (const file of source.files.filter((one) => !isDocument(one))) {
    const program = tryParseTypeScript(file.text);
    if (!program || !importsOf(program).every((from) => isAtHand(from, file, source)))
      return new Map();
    const sites = findSites(program);
    for (const { id, place } of own.filter(({ place }) => place.file === file.path)) {
      const [site, other] = sites.filter(({ node }) => holdsLine(node, place.line ?? 0));
      const accessor = site && !other && runsAsItIs(site) && accessorOf(site);
      if (accessor) found.set(id, { path: file.path, accessor });
    }
  }
  return found;
}

function importsOf(program: t.Program): string[] {
  return program.body.flatMap((statement) => {
    const isTypes = "importKind" in statement && statement.importKind === "type";
    return "source" in statement && statement.source && !isTypes ? statement.source.value : [];
  });
}

function isAtHand(specifier: string, importer: SourceFile, { files }: Source): boolean {
  if (!specifier.startsWith(".")) return INSTALLED.test(specifier) || isBuiltin(specifier);
  const stem = (path: string): string => path.replace(/(\/index)?\.[cm]?[jt]sx?$/, "");
  const wanted = stem(posix.join(posix.dirname(importer.path), specifier));
  return files.some(({ path }) => stem(path) === wanted);
}

function holdsLine({ loc }: t.Node, line: number): boolean {
  return !!loc && loc.start.line <= line && line <= loc.end.line;
}

/** Other frameworks wrap the handler, or call it in their own way. */
function runsAsItIs({ kind, callee = "", config, name }: FoundSite): boolean {
  if (!config || !memberOf(config, ["execute"])) return false;
  return kind === "object" || (/^(tool|dynamicTool)$/.test(callee) && !name);
}

function accessorOf({ ancestors }: FoundSite): string | undefined {
  const [, exported, ...inner] = ancestors.filter((node) => !isTypeWrapper(node));
  if (!exported?.type.startsWith("Export")) return undefined;
  const steps: (string | undefined)[] =
    exported.type === "ExportDefaultDeclaration" ? ["default"] : [];
  for (const node of inner) {
    if (node.type === "VariableDeclarator") steps.push(nameOf(node.id));
    else if (node.type === "ObjectProperty") steps.push(keyOf(node));
    else if (node.type !== "VariableDeclaration" && node.type !== "ObjectExpression")
      return undefined;
  }
  return steps.every((step) => step !== undefined) ? steps.map(member).join("") : undefined;
}
