import type * as t from "@babel/types";
import type { DefinitionSite } from "@/lib/sandbox/program/find-sites";
import { keyOf, nameOf, textOf } from "@/lib/sandbox/program/syntax";
import type { Code, PatchAttempt, Splice } from "./code";
import { mentionsOf, placeOf } from "./mentions";
import { referencesTo } from "./references";
import { remove } from "./writing";

const LISTS = /^(ArrayExpression|ObjectExpression|Program|BlockStatement|ImportDeclaration)$/;

/** The removable statements and list items that contain a node, innermost first. */
function unitsAround(code: Code, node: t.Node): t.Node[] {
  const parent = code.parentOf(node);
  if (!parent) return [];
  const siblings =
    parent.type === "VariableDeclaration"
      ? parent.declarations
      : "specifiers" in parent
        ? parent.specifiers
        : undefined;
  const isListed = siblings ? siblings.length > 1 : LISTS.test(parent.type);
  const isEssential = keyOf(node) === "function" || node.type === "ReturnStatement";
  return [...(isListed && !isEssential ? [node] : []), ...unitsAround(code, parent)];
}

function bindingsOf(unit: t.Node): t.Identifier[] {
  if (unit.type === "ExportNamedDeclaration")
    return unit.declaration ? bindingsOf(unit.declaration) : [];
  if (unit.type === "VariableDeclaration") return unit.declarations.flatMap(bindingsOf);
  return "id" in unit && unit.id?.type === "Identifier" ? [unit.id] : [];
}

/** Whether a reference only lists, exports, imports or registers what it names. */
function onlyLists(code: Code, reference: t.Node, unit: t.Node): boolean {
  const parent = code.parentOf(reference);
  const use = parent?.type === "CallExpression" ? parent : reference;
  return (
    [use, code.parentOf(use), parent && code.parentOf(parent)].includes(unit) &&
    unit.type !== "VariableDeclaration"
  );
}

function removeWithUses(code: Code, unit: t.Node): Splice[] | undefined {
  const splices = [remove(code, unit)];
  for (const reference of bindingsOf(unit).flatMap((binding) => referencesTo(code, binding))) {
    const units = unitsAround(code, reference);
    const [user] = units;
    if (!user || units.includes(unit)) continue;
    // Other code still uses it, so removing it would break that code.
    if (!onlyLists(code, reference, user)) return undefined;
    splices.push(remove(code, user));
  }
  return splices;
}

export function* disableTool(
  code: Code,
  site: DefinitionSite,
  name: string,
): Generator<PatchAttempt> {
  const unlisted: Splice[] = [];
  for (const { role, node } of mentionsOf(code, name)) {
    const item = role === "stop" ? code.parentOf(node) : node;
    const list = item && code.parentOf(item);
    // The last condition of `stopWhen` must stay, or the loop would get another default.
    const canGo = list?.type === "ArrayExpression" && (role === "list" || list.elements.length > 1);
    if (role === "test" || (role === "list" && !canGo)) continue;
    if (!item || !canGo || role === "use") {
      yield `The code at ${placeOf(code, node)} needs this tool.`;
      return;
    }
    unlisted.push(remove(code, item));
  }
  // A tool from a factory or a table is removed where its name is written.
  const namings = code.nodes.filter(
    (node) =>
      textOf(node) === name ||
      keyOf(node) === name ||
      (node.type === "VariableDeclarator" && nameOf(node.id) === name),
  );
  const units = [site.node, ...namings].flatMap((node) => unitsAround(code, node).slice(0, 2));
  for (const unit of new Set(units)) {
    const splices = removeWithUses(code, unit);
    if (splices) yield [...splices, ...unlisted];
  }
}
