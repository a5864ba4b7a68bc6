// Finds the agents and MCP servers in a file, by the shapes that frameworks share.
import type * as t from "@babel/types";
import { labelOf } from "@/lib/sandbox/program/find-sites";
import { freeNames, statementsOf } from "@/lib/sandbox/program/names";
import {
  firstNameOf,
  isCall,
  isFunction,
  keyOf,
  lastNameOf,
  memberOf,
  textOf,
  walk,
} from "@/lib/sandbox/program/syntax";
import { inside, type Located, type ModuleGraph, type ParsedFile } from "./module-graph";
import { followed, memberAt } from "./value-of";

const SYSTEM_KEYS = [
  "instructions",
  "system",
  "systemPrompt",
  "systemInstruction",
  "systemMessage",
  "messageModifier",
  "stateModifier",
];
const AGENT_KEYS = [...SYSTEM_KEYS, "model", "llm", "messages", "prompt"];
const TAKES_TOOLS = /Agent$|^(generate|stream)Text$|^streamUI$/;
const SERVER_CLASS = /^(\w*M[Cc][Pp]Server|FastMCP|create\w*Mcp(Server|Handler))$/;

/** An agent or server, which offers tools to a model. */
export type Offer = Located & {
  kind: "agent" | "server";
  /** The code that leads to its tools. */
  roots: Located[];
  /** Its list of tools, if it is given one. */
  list?: Located;
  name?: Located;
  /** The variable or function that holds it. */
  label?: string;
  system?: Located;
  handoffs?: Located;
};

function functionNameOf({ ancestors }: Located): string | undefined {
  const depth = ancestors.findIndex((node) => isFunction(node) || node.type === "ClassDeclaration");
  const owner = ancestors[depth];
  const own = owner && "id" in owner && owner.id?.type === "Identifier" ? owner.id.name : undefined;
  return own ?? (owner && labelOf(ancestors.slice(0, depth)));
}

function systemMessageIn(messages: Located | undefined, graph: ModuleGraph): Located | undefined {
  const list = messages && followed(messages, graph);
  const [first] = list?.node.type === "ArrayExpression" ? list.node.elements : [];
  const message = list && first ? followed(inside(list, first), graph) : undefined;
  const role = memberAt(message, ["role"]);
  const isSystem = role && /^(system|developer)$/.test(textOf(role.node) ?? "");
  return isSystem ? memberAt(message, ["content"]) : undefined;
}

function agentAt(at: Located, graph: ModuleGraph): Offer | undefined {
  const { node, ancestors } = at;
  if (
    node.type === "CallExpression" &&
    lastNameOf(node.callee) === "bindTools" &&
    node.arguments[0]
  ) {
    const list = inside(at, node.arguments[0]);
    return { ...at, kind: "agent", roots: [list], list, label: functionNameOf(at) };
  }
  if (node.type !== "ObjectExpression") return undefined;
  const list = memberAt(at, ["tools", "functions"]);
  const parent = ancestors.at(-1);
  const callee = isCall(parent) ? (lastNameOf(parent.callee) ?? "") : "";
  const outer = ancestors.at(-2);
  const isGeminiConfig =
    keyOf(parent) === "config" && outer?.type === "ObjectExpression" && memberOf(outer, ["model"]);
  if (!list || !(memberOf(node, AGENT_KEYS) || TAKES_TOOLS.test(callee) || isGeminiConfig))
    return undefined;
  // The variable of `generateText(...)` holds its result, which says nothing about the agent.
  const makesAgent = /Agent$/.test(callee) || !isCall(parent);
  const takesMessages = !/Agent$/.test(callee);
  return {
    ...at,
    kind: "agent",
    roots: [list],
    list,
    name: memberAt(at, ["name", "id"]),
    label: (makesAgent ? labelOf(ancestors) : undefined) ?? functionNameOf(at),
    system:
      memberAt(at, takesMessages ? SYSTEM_KEYS : [...SYSTEM_KEYS, "prompt"]) ??
      systemMessageIn(memberAt(at, ["messages", "input"]), graph),
    handoffs: memberAt(at, ["handoffs", "agents"]),
  };
}

function isServerClass(callee: t.Node, { links }: ParsedFile): boolean {
  const entry = links.imports.find(({ as }) => as === firstNameOf(callee));
  const name =
    entry && callee.type === "Identifier" && entry.name !== "default"
      ? entry.name
      : lastNameOf(callee);
  if (!entry || !name) return name === "McpServer";
  return SERVER_CLASS.test(name) || (name === "Server" && /modelcontextprotocol/.test(entry.from));
}

/** The statements that use the server's variable, or else the class or call that makes it. */
function codeUsing(at: Located): Located[] {
  const { file, ancestors } = at;
  const upTo = (depth: number): Located => ({
    file,
    node: ancestors[depth] as t.Node,
    ancestors: ancestors.slice(0, depth),
  });
  const holder = ancestors.findLast(
    (node) => !isCall(node) && !/^(Await|Conditional|Logical)Expression$/.test(node.type),
  );
  const name = labelOf(ancestors);
  const isVariable =
    holder?.type === "VariableDeclarator" ||
    (holder?.type === "AssignmentExpression" && holder.left.type === "Identifier");
  if (name && isVariable) {
    const scope = upTo(ancestors.findLastIndex((node) => statementsOf(node).length > 0));
    const users = statementsOf(scope.node).filter((one) => freeNames(one).includes(name));
    return [at, ...users.map((node) => inside(scope, node))];
  }
  const classAt = ancestors.findLastIndex(({ type }) => type === "ClassBody");
  return [classAt < 0 ? at : upTo(classAt)];
}

function serverAt(at: Located, graph: ModuleGraph): Offer | undefined {
  const { node, file, ancestors } = at;
  if (node.type === "ClassDeclaration" && node.superClass && isServerClass(node.superClass, file))
    return { ...at, kind: "server", roots: [at], label: node.id?.name };
  if (!isCall(node) || !isServerClass(node.callee, file)) return undefined;
  const [info, options] = node.arguments.map((given) => followed(inside(at, given), graph));
  const list = memberAt(info, ["tools"]);
  // A function or class of the user's own has the real server inside it.
  if (!list && file.links.imports.some(({ as, local }) => local && as === firstNameOf(node.callee)))
    return undefined;
  return {
    ...at,
    kind: "server",
    roots: list ? [list] : codeUsing(at),
    list,
    name: memberAt(info, ["name"]),
    label: file.package?.name ?? labelOf(ancestors),
    system: memberAt(options, ["instructions"]) ?? memberAt(info, ["instructions"]),
  };
}

export function findOffers(file: ParsedFile, graph: ModuleGraph): Offer[] {
  const offers: Offer[] = [];
  walk(file.ast, (node, ancestors) => {
    if (!isCall(node) && node.type !== "ObjectExpression" && node.type !== "ClassDeclaration")
      return;
    const at = { file, node, ancestors };
    const parent = ancestors.at(-1);
    if (node.type === "ObjectExpression" && isCall(parent) && isServerClass(parent.callee, file))
      return;
    const offer = serverAt(at, graph) ?? agentAt(at, graph);
    if (!offer) return;
    // `walk` goes on changing its list of ancestors.
    at.ancestors = [...ancestors];
    offers.push({ ...offer, ...at });
  });
  return offers;
}
