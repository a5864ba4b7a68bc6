import type * as t from "@babel/types";
import type { Place } from "@/lib/domain/source";
import { labelOf } from "@/lib/sandbox/program/find-sites";
import { isFunction, keyOf, lastNameOf, textOf, unwrap, walk } from "@/lib/sandbox/program/syntax";
import { getOrInsert } from "@/lib/utils/collections";
import type { Dispatcher } from "./facts";

const HOLDS_TOOL_NAME = /^(name|tool|fn|func|(tool|fn|func|function)_?name)$/i;
const HOLDS_HANDLERS = /handler|function|impl|executor|dispatch|tool_?map|registry/i;

type PlaceOf = (node: t.Node) => Place;

export function findDispatchers(program: t.Program, placeOf: PlaceOf): Dispatcher[] {
  const maps: { label: string; keys: Dispatcher }[] = [];
  /** By the `switch`, or by the function that holds the comparisons. */
  const branches = new Map<t.Node, Dispatcher>();
  /** `handlers[name]` and `handlers.get(name)` give `handlers`; `db.find` gives `db.find`. */
  const used = new Set<string>();

  function addBranch(owner: t.Node, subject: t.Node, node: t.Node | null | undefined): void {
    const name = node ? textOf(node) : undefined;
    if (!node || !name || !HOLDS_TOOL_NAME.test(lastNameOf(unwrap(subject)) ?? "")) return;
    getOrInsert(branches, owner, () => []).push({ name, place: placeOf(node) });
  }

  walk(program, (node, ancestors) => {
    if (node.type === "SwitchStatement") {
      for (const { test } of node.cases) addBranch(node, node.discriminant, test);
    } else if (node.type === "BinaryExpression" && /^===?$/.test(node.operator)) {
      addBranch(ancestors.findLast(isFunction) ?? program, node.left, node.right);
    } else if (node.type === "MemberExpression") {
      const [holder, member] = [lastNameOf(unwrap(node.object)), lastNameOf(node)];
      used.add(member === undefined || member === "get" ? `${holder}` : `${holder}.${member}`);
    } else if (node.type === "ObjectExpression" || node.type === "ArrayExpression") {
      const keys = entriesOf(node, placeOf);
      if (keys.length > 0) maps.push({ label: labelOf(ancestors) ?? "", keys });
    }
  });

  const handlerMaps = maps
    .filter(({ label }) => used.has(label) || HOLDS_HANDLERS.test(label))
    // A function that the code calls directly, as in `db.find()`, is not a tool handler.
    .map(({ label, keys }) => keys.filter(({ name }) => !used.has(`${label}.${name}`)));
  return [...handlerMaps, ...branches.values()];
}

/** The keys of an object, or of a `Map`'s entries, if every value may be a function. */
function entriesOf(node: t.ObjectExpression | t.ArrayExpression, placeOf: PlaceOf): Dispatcher {
  const keys: Dispatcher = [];
  for (const entry of node.type === "ObjectExpression" ? node.properties : node.elements) {
    if (!entry || entry.type === "SpreadElement") continue;
    const [first, second] = entry.type === "ArrayExpression" ? entry.elements : [];
    const name = first ? textOf(first) : keyOf(entry);
    const value = unwrap(second ?? (entry.type === "ObjectProperty" ? entry.value : entry));
    const isCallable = isFunction(value) || /^(Identifier|MemberExpression)$/.test(value.type);
    if (name === undefined || !isCallable) return [];
    keys.push({ name, place: placeOf(entry) });
  }
  return keys;
}
