// Looks through the values that the code has made, for tools, agents and MCP servers.

import { valueIn } from "@/lib/sandbox/vm/definitions";
import { attempt, isRecord } from "@/lib/sandbox/vm/missing";
import { type Candidate, hasMethod, type Members } from "./native-tool";
import { isMcpServer } from "./sdks/mcp";
import { memberOf } from "./sdks/plain";

type Found = { tools: Map<unknown, Candidate>; ofAgent: Set<unknown>; servers: Set<Members> };

/** Where the search is. `isToolset` inside a collection that is meant to hold tools. */
type Position = {
  file: string;
  key?: string;
  depth: number;
  isToolset?: boolean;
  isOfAgent?: boolean;
  mastra?: unknown;
};

const MAX_DEPTH = 6;
const MAX_MEMBERS = 5_000;
const TOOLSET_NAME = /^default$|tool(s|set|kit)?$/i;
/** A workflow and its steps have a description, a schema and `execute` too. */
const WORKFLOW_KEYS = ["retries", "stepGraph", "stepFlow"];

const read = (get: () => unknown): unknown => valueIn(attempt(get));

function isTool(value: Members, isToolset = false): boolean {
  if (WORKFLOW_KEYS.some((key) => key in value)) return false;
  const isDescribed = typeof value.description === "string";
  const hasSchema = Object(memberOf(value, "schema")) === memberOf(value, "schema");
  const runs = typeof memberOf(value, "handler") === "function";
  if (!isToolset) return isDescribed && hasSchema && runs;
  return hasSchema ? isDescribed || runs : isDescribed && hasMethod(value, "execute");
}

async function ask(owner: Members, methods: string[]): Promise<unknown> {
  const method = methods.find((name) => hasMethod(owner, name));
  try {
    return method && hasMethod(owner, method) ? await owner[method]?.({}) : undefined;
  } catch {
    // Its tools depend on a request. Those written in the source are found all the same.
    return undefined;
  }
}

/** The tools of an agent or a toolkit, in each SDK's place for them. */
async function toolsetOf(owner: Members): Promise<unknown> {
  const held = read(() => owner.tools ?? (owner.options as Members | undefined)?.tools);
  if (isRecord(held)) return held;
  // An MCP client has these methods too, and would contact its servers.
  return hasMethod(owner, "getInstructions") && hasMethod(owner, "generate")
    ? ask(owner, ["listTools", "getTools"])
    : undefined;
}

function membersOf(value: Members): [string | undefined, unknown][] {
  if (Array.isArray(value)) return value.map((item) => [undefined, item]);
  if (value instanceof Map) return [...value].map(([key, item]) => [String(key), item]);
  const prototype = Object.getPrototypeOf(value);
  if (prototype !== null && prototype !== Object.prototype) return [];
  return Object.keys(value).map((key) => [key, read(() => value[key])]);
}

/** `agentName` picks out one agent, by its own name or that of its variable. */
export function createSearch(agentName?: string): Found & {
  /** Searches a file's exports or variables. */
  search: (values: Members, file: string) => Promise<void>;
} {
  const found: Found = { tools: new Map(), ofAgent: new Set(), servers: new Set() };
  const seen = new Set<unknown>();

  function take(
    value: Members,
    { file, key, depth, isToolset, isOfAgent, mastra }: Position,
  ): void {
    const known = found.tools.get(value);
    // The key in a set of tools outranks the name of a variable, and the agent's own set any other.
    const isOffered = isToolset && depth > 1 && key !== undefined;
    const naming =
      known && !isOfAgent && (known.isOffered || !isOffered) ? known : { key, isOffered };
    if (isOfAgent) found.ofAgent.add(value);
    found.tools.set(value, {
      ...naming,
      value,
      file: known?.file ?? file,
      mastra: mastra ?? known?.mastra,
    });
  }

  async function visit(value: unknown, at: Position): Promise<void> {
    if (!isRecord(value) || at.depth > MAX_DEPTH) return;
    if (read(() => isMcpServer(value))) return void found.servers.add(value);
    if (read(() => isTool(value, at.isToolset))) return take(value, at);
    if (seen.has(value) && !at.isToolset && !at.mastra) return;
    seen.add(value);
    const inner = {
      file: at.file,
      depth: at.depth + 1,
      mastra: at.mastra,
      isOfAgent: at.isOfAgent,
    };
    if (hasMethod(value, "getAgent") && hasMethod(value, "getWorkflow")) {
      return visit(await ask(value, ["listAgents", "getAgents"]), { ...inner, mastra: value });
    }
    const toolset = await toolsetOf(value);
    if (toolset) {
      const isOfAgent =
        agentName !== undefined && [at.key, read(() => value.name)].includes(agentName);
      return visit(toolset, { ...inner, isToolset: true, isOfAgent });
    }
    for (const [key, member] of membersOf(value).slice(0, MAX_MEMBERS)) {
      const isToolset = at.depth === 0 ? TOOLSET_NAME.test(key ?? "") : at.isToolset;
      await visit(member, { ...inner, key, isToolset });
    }
  }

  return { ...found, search: (values, file) => visit(values, { file, depth: 0 }) };
}
