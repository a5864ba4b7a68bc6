import type * as t from "@babel/types";
import MagicString from "magic-string";
import { findSites } from "@/lib/sandbox/program/find-sites";
import { declaredNames } from "@/lib/sandbox/program/names";
import { HOOKS, type Module } from "@/lib/sandbox/program/program";
import { isCall, rangeOf, withoutExport } from "@/lib/sandbox/program/syntax";

const IDENTIFIER = /^[\p{ID_Start}$_][\p{ID_Continue}$]*$/u;
/** A CommonJS module has these without declaring them. */
const IMPLICIT = ["require", "__dirname", "__filename"];

function changeableNames(program: t.Program): string[] {
  return program.body
    .map(withoutExport)
    .filter((node) => node.type === "VariableDeclaration" && /^(let|var)$/.test(node.kind))
    .flatMap(declaredNames);
}

/** An object through which the process reads and writes the file's top-level variables. */
function accessors({ imports, chunks }: Module, program: t.Program): string {
  const names = [...imports.map(({ as }) => as), ...chunks.flatMap(({ declares }) => declares)];
  const getters = [...new Set([...names, ...IMPLICIT])]
    .filter((name) => IDENTIFIER.test(name) && !name.startsWith(HOOKS))
    .map((name) => `get ${name}() { return ${name}; }`);
  const setters = changeableNames(program).map((name) => `set ${name}(_$) { ${name} = _$; }`);
  return `{ ${[...getters, ...setters].join(", ")} }`;
}

/**
 * Makes a file report its variables, and what each definition of a tool was given and made. The
 * code does all that it did before, on the same lines.
 */
export function instrument(text: string, program: t.Program, module: Module, id: number): string {
  const code = new MagicString(text);
  const hooks = `globalThis.${HOOKS}`;
  const sites = findSites(program);
  for (const { index } of module.sites) {
    const site = sites[index];
    if (!site || site.kind === "class") continue;
    const { start, end } = rangeOf(site.node);
    code.prependRight(start, `${hooks}.made(${id}, ${index}, `).appendLeft(end, ")");
    const given = site.kind === "call" && isCall(site.node) ? site.node.arguments : [];
    const [first, last] = [given[0], given.at(-1)];
    if (!first || !last) continue;
    code.prependRight(outerStart(first), `...${hooks}.given(${id}, ${index}, [`);
    code.prependLeft(end - 1, "])");
  }
  const prologue = program.directives.at(-1)?.end;
  const top = prologue ?? (program.interpreter ? text.indexOf("\n") + 1 : 0);
  code.appendLeft(top, `;${hooks}.bind(${id}, ${accessors(module, program)});`);
  return code.toString();
}

/** A node's own range leaves out the parentheses around it. */
function outerStart(node: t.Node): number {
  return (node.extra?.parenStart as number | undefined) ?? rangeOf(node).start;
}
