import type * as t from "@babel/types";
import type { ToolGroup } from "@/lib/domain/source";
import {
  firstNameOf,
  isCall,
  keyOf,
  lastNameOf,
  lineOf,
  rangeOf,
  textOf,
} from "@/lib/sandbox/program/syntax";
import type { Offer } from "./find-offers";
import { inside, type Located, type ModuleGraph } from "./module-graph";
import { followed, memberAt } from "./value-of";

const LONGEST_NAME = 40;

export type UnreadTool = ToolGroup["unread"][number];

type Item = { key?: string; at: Located };

function itemsOf(given: Located, graph: ModuleGraph, seen = new Set<t.Node>()): Item[] {
  const list = followed(given, graph);
  const { node } = list;
  if (seen.has(node)) return [];
  seen.add(node);
  if (node.type !== "ArrayExpression" && node.type !== "ObjectExpression") return [{ at: given }];
  return (node.type === "ArrayExpression" ? node.elements : node.properties).flatMap((item) => {
    if (!item) return [];
    if (item.type === "SpreadElement") return itemsOf(inside(list, item.argument), graph, seen);
    return {
      key: keyOf(item),
      at: inside(list, item.type === "ObjectProperty" ? item.value : item),
    };
  });
}

/** The package that makes a value, as in `new Search()` or `await client.tools()`. */
function packageOf(given: Located, graph: ModuleGraph, steps = 0): string | undefined {
  const at = followed(given, graph);
  const { node } = at;
  if (node.type === "Identifier") return graph.lookUp(node.name, at).from;
  const inner = isCall(node)
    ? node.callee
    : "argument" in node
      ? node.argument
      : "object" in node && node.object;
  return inner && steps < 10 ? packageOf(inside(at, inner), graph, steps + 1) : undefined;
}

function nameOf({ key, at }: Item): string {
  const type = memberAt(at, ["name", "type"]);
  const { start, end } = rangeOf(at.node);
  const code = at.file.code.slice(start, end);
  const short = code.length <= LONGEST_NAME && !code.includes("\n");
  const callee = isCall(at.node) ? at.node.callee : at.node;
  return (
    key ??
    (type && textOf(type.node)) ??
    (short ? code : (firstNameOf(callee) ?? lastNameOf(callee) ?? "tools"))
  );
}

/** The items of an offer's lists that lead to no definition. */
export function unreadTools(
  { list, handoffs }: Offer,
  graph: ModuleGraph,
  hasDefinition: (at: Located) => boolean,
): UnreadTool[] {
  const tools = list ? itemsOf(list, graph).filter(({ at }) => !hasDefinition(at)) : [];
  const placeOf = (item: Item): UnreadTool => ({
    name: nameOf(item),
    file: item.at.file.path,
    line: lineOf(item.at.node),
  });
  return [
    ...tools.map((item) => ({ ...placeOf(item), from: packageOf(item.at, graph) })),
    ...(handoffs ? itemsOf(handoffs, graph) : []).map((item) => ({
      ...placeOf(item),
      isAgent: true,
    })),
  ];
}
