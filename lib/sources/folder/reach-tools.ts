import type * as t from "@babel/types";
import type { DefinitionSite } from "@/lib/sandbox/program/find-sites";
import { isCall, lastNameOf, textOf, walk } from "@/lib/sandbox/program/syntax";
import { memoized } from "@/lib/utils/collections";
import type { Offer } from "./find-offers";
import {
  type Binding,
  type Located,
  type ModuleGraph,
  type ParsedFile,
  topOf,
} from "./module-graph";
import { bindingOf, memberAt } from "./value-of";

export type Reached = {
  /** Each definition, with its file. */
  sites: Map<DefinitionSite, ParsedFile>;
  /** The files on the way. */
  paths: Set<string>;
  /** The calls on the way, some of which may make tools. */
  calls: Set<t.Node>;
};

const sitesByNode = memoized(
  ({ sites }: ParsedFile) => new Map(sites.map((site) => [site.node, site])),
);

function isReference(node: t.Node, parent: t.Node | undefined): boolean {
  if (!parent || !("computed" in parent) || parent.computed) return true;
  if (parent.type === "ObjectProperty" && parent.value === node) return true;
  return node !== ("key" in parent ? parent.key : parent.property);
}

/** MCP's `setRequestHandler(CallToolRequestSchema, ...)`, which runs tools and lists none. */
function runsCalls(node: t.Node): boolean {
  const [request] =
    isCall(node) && lastNameOf(node.callee) === "setRequestHandler" ? node.arguments : [];
  return (
    !!request &&
    /^(CallToolRequestSchema|tools\/call)$/.test(lastNameOf(request) ?? textOf(request) ?? "")
  );
}

/**
 * The tools that some code refers to, through any names, imports and functions. It stops at handlers
 * and at other agents, because the tools that those use are not offered by this code.
 */
export function reachTools(
  roots: Located[],
  graph: ModuleGraph,
  isOtherOffer: (at: Pick<Offer, "file" | "node">) => boolean,
): Reached {
  const reached: Reached = { sites: new Map(), paths: new Set(), calls: new Set() };
  const pending = new Map(roots.map((root) => [root.node, root]));
  const handlers = new Set<t.Node | undefined>();
  const add = (at: Located): void => void (pending.has(at.node) || pending.set(at.node, at));

  function follow({ values, changes, through }: Binding, member?: string): void {
    for (const path of through) reached.paths.add(path);
    for (const value of values) {
      const isTool = sitesByNode(value.file).has(value.node);
      add((member && !isTool && memberAt(value, [member])) || value);
    }
    for (const change of changes) add(change);
  }

  function enterModule(specifier: t.Node | null | undefined, { imports }: ParsedFile): void {
    const path = imports[(specifier && textOf(specifier)) ?? ""];
    const file = path === undefined ? undefined : graph.fileAt(path);
    if (file) add(topOf(file));
  }

  // The loop also visits the code that it adds.
  for (const { file, node: root, ancestors: above } of pending.values()) {
    reached.paths.add(file.path);
    walk(root, (node, within) => {
      if (handlers.has(node) || runsCalls(node) || isOtherOffer({ file, node })) return false;
      if (isCall(node)) reached.calls.add(node);
      const site = sitesByNode(file).get(node);
      if (site && site.kind !== "schema") {
        reached.sites.set(site, file);
        handlers.add(site.handler);
      }
      if (node.type === "CallExpression" && node.callee.type === "Import")
        enterModule(node.arguments[0], file);
      if (node.type === "ImportDeclaration") return false;
      if ("source" in node) enterModule(node.source, file);
      if (node.type !== "Identifier" && node.type !== "MemberExpression") return true;
      if (!isReference(node, within.at(-1))) return false;
      const at = { file, node, ancestors: [...above, ...within] };
      const binding = bindingOf(at, graph);
      if (binding) follow(binding);
      else if (
        node.type === "MemberExpression" &&
        node.object.type === "Identifier" &&
        !node.computed
      )
        follow(graph.lookUp(node.object.name, at), lastNameOf(node));
      else return true;
      return false;
    });
  }
  return reached;
}
