import { join, posix } from "node:path";
import { CODE_FILE } from "@/lib/domain/imports";
import type { Source } from "@/lib/domain/source";
import { awaits } from "@/lib/sandbox/program/names";
import type { Block, Module } from "@/lib/sandbox/program/program";
import { parseCode, tryParseTypeScript } from "@/lib/sandbox/program/syntax";
import { isToolsModule } from "./entry-files";
import { instrument } from "./instrument";
import type { NodeProject } from "./node-project";
import { isInPackage, type LoadPlan } from "./protocol";

const MAY_HOLD_TOOLS = /tool|agent|server/i;
const SERVES_STDIO = /StdioServerTransport|serveStdio|startStdio|["']fastmcp["']|\bjsonrpc\b/;
const MODULE_SYNTAX = /^\s*(import\s*[\w{*"']|export\s)/m;
/** Bundlers provide these, so they are often not installed. */
const MARKER_IMPORT = /(?<=^|;)[ \t]*import\s*["'](server|client)-only["'];?/gm;
const SPECIFIER = /(?<=\b(?:from|import|require)\s*\(?\s*["'])[^"'\n]+(?=["'])/g;

/**
 * A tool inside a function is built from the declarations around it. One that waits for something
 * may write or cost money, so it is left to the application.
 */
function withoutWaiting({ unknown, chunks }: Block): Block {
  const waiting = chunks.filter(({ code }) => code.includes("await") && awaits(parseCode(code)));
  return {
    unknown: [...unknown, ...waiting.flatMap(({ declares }) => declares)],
    chunks: chunks.filter((chunk) => !waiting.includes(chunk)),
  };
}

/** Each package of a workspace has path aliases of its own, and the loader knows only the entry's. */
function withAliasesResolved(text: string, path: string, { aliases = {} }: Source): string {
  return text.replace(SPECIFIER, (specifier) => {
    const key = [`${path} ${specifier}`, specifier].find((one) => Object.hasOwn(aliases, one));
    const target = key && posix.relative(posix.dirname(path), aliases[key] ?? "");
    return target ? `./${target}${specifier.endsWith("?raw") ? "?raw" : ""}` : specifier;
  });
}

export function planLoad(
  { root, source, entry }: { root: string; source: Source; entry: string },
  modules: Module[],
  project: NodeProject,
): LoadPlan {
  const { group } = source;
  const isInstalled = isInPackage(entry);
  const written = new Map(source.files.map(({ path, text }) => [join(root, path), text]));
  const texts: LoadPlan["texts"] = isInstalled ? {} : Object.fromEntries(written);
  let awaitsAtTop = false;
  for (const [id, module] of modules.entries()) {
    const file = join(root, module.path);
    const text = written.get(file) ?? "";
    if (!CODE_FILE.test(file)) continue;
    const hasTools = module.sites.length + module.routes.length > 0 || MAY_HOLD_TOOLS.test(text);
    const program = hasTools || file === entry ? tryParseTypeScript(text) : undefined;
    awaitsAtTop ||= module.chunks.some(
      ({ code }) => /\bawait\b/.test(code) && awaits(parseCode(code)),
    );
    const reporting = program ? instrument(text, program, module, id) : text;
    texts[file] = withAliasesResolved(reporting, module.path, source).replace(MARKER_IMPORT, "");
  }
  const mayBeModule = (file: string): boolean =>
    /\.m?[jt]sx?$/.test(file) && MODULE_SYNTAX.test(texts[file] ?? "");
  return {
    root,
    entries: group ? group.entries.map((path) => join(root, path)) : [entry],
    group: group && { name: group.name, kind: group.kind, hasOtherTools: group.unread.length > 0 },
    modules: modules.map((module) => ({ ...module, blocks: module.blocks.map(withoutWaiting) })),
    texts,
    // CommonJS cannot wait at its top level, nor import a file that does.
    esModules: awaitsAtTop ? Object.keys(texts).filter(mayBeModule) : [],
    tsconfig: project.tsconfig,
    mayServe:
      group?.kind !== "agent" &&
      ((isInstalled && project.mentionsMcp) ||
        [...written.values()].some((text) => SERVES_STDIO.test(text))),
    isToolsModule: isToolsModule(entry),
    isInstalled,
  };
}
