import { join } from "node:path";
import { type LoadedModule, valueIn } from "@/lib/sandbox/vm/definitions";
import { attempt, isRecord, MissingDependency } from "@/lib/sandbox/vm/missing";
import { isTemplate, type NamedTool } from "@/lib/sandbox/vm/name-tools";
import type { LoadPlan } from "../protocol";
import { type Definitions, recordDefinitions } from "./definitions";
import { createSearch } from "./find-values";
import { type Exports, installLoader } from "./loader";
import type { Candidate, Members, NativeTool, SdkTool } from "./native-tool";
import { isLangChainTool, langChainTool } from "./sdks/langchain";
import { isMastraTool, mastraTool } from "./sdks/mastra";
import { connectToServer, connectToStdio, mcpTools, newServer, register } from "./sdks/mcp";
import { isOpenAiAgentsTool, openAiAgentsTool } from "./sdks/openai-agents";
import { plainTool } from "./sdks/plain";
import { holdTheApplication, noteFailure, runFile, settle } from "./start-up";

type BrokenTool = { name: string; error: unknown; definition?: NamedTool };
export type LoadedTools = {
  tools: NativeTool[];
  broken: BrokenTool[];
  /** What the user's `whetstone.tools` module adds to each call's context. */
  context?: Members;
  /** Whether some tools depend on arguments, which only the sandbox may guess. */
  needsDefaults?: boolean;
};

const SERVER_FACTORY = /^(create|make|build|get)\w*Server$/i;

function sdkTool(candidate: Candidate): Promise<SdkTool> {
  const { value, definition } = candidate;
  if (isLangChainTool(value)) return langChainTool(candidate);
  if (isOpenAiAgentsTool(value)) return openAiAgentsTool(candidate);
  if (isMastraTool(value)) return mastraTool(candidate);
  if (definition?.failure) throw definition.failure.error;
  return plainTool(candidate);
}

function ownVariables({ module, scope }: LoadedModule): Members {
  const names = module.chunks.flatMap(({ declares }) => declares);
  return Object.fromEntries(
    names.map((name) => [name, valueIn(attempt(() => scope.values[name]))]),
  );
}

/**
 * Gives each found tool the definition that it came from. A wrapper such as `traced(tool({…}))` is
 * another object with the same description, and is what the application runs.
 */
function withDefinitions(found: Candidate[], named: NamedTool[], root: string): Candidate[] {
  const byValue = new Map(found.map((candidate) => [candidate.value as unknown, candidate]));
  const others = new Set(found.filter(({ value }) => !named.some((one) => one.value === value)));
  const defined = named.map((definition): Candidate => {
    const description = valueIn(definition.parts.description);
    const alike = [...others].filter(({ value }) => value.description === description);
    const wrapper =
      alike.find(({ value, key }) => (value.name ?? key) === definition.name) ?? alike[0];
    const own = byValue.get(definition.value);
    const chosen = own?.isOffered && !wrapper?.isOffered ? own : (wrapper ?? own);
    if (wrapper) others.delete(wrapper);
    const isBareSchema = definition.site.kind === "schema" || !isRecord(definition.value);
    const value = isBareSchema || definition.isMcp ? {} : (definition.value as Members);
    // What the code itself has made lacks nothing, even if its definition was evaluated apart.
    const isEntered = definition.isEntered && !chosen;
    const file = join(root, definition.file);
    return { value, ...chosen, file, definition: { ...definition, isEntered } };
  });
  return [...defined, ...others];
}

/** Runs the user's files. Returns what the entries export. */
async function runEntries({
  entries,
  mayServe,
  isToolsModule,
  esModules,
}: LoadPlan): Promise<Map<string, Exports>> {
  const exported = new Map<string, Exports>();
  for (const file of entries) {
    const asProgram = mayServe && exported.size === 0 && !isToolsModule;
    exported.set(file, await runFile(file, asProgram, esModules.includes(file)));
  }
  return exported;
}

/** What a function of the user's gives. A failure is reported with the tools. */
async function resultOf(make: unknown, file: string): Promise<unknown> {
  try {
    return typeof make === "function" ? await make() : make;
  } catch (error) {
    return noteFailure(error, file);
  }
}

async function toolsOfServers(servers: Set<Members>, named: NamedTool[]): Promise<NativeTool[]> {
  const lists = [...servers].map(async (server) => mcpTools(await connectToServer(server), named));
  return (await Promise.all(lists)).flat();
}

/** Has each candidate's SDK convert it. One that fails hides no other. */
async function convertAll(candidates: Candidate[]): Promise<Pick<LoadedTools, "tools" | "broken">> {
  const [tools, broken]: [NativeTool[], BrokenTool[]] = [[], []];
  const unserved = candidates.filter(({ definition }) => definition?.isMcp);
  const server = unserved[0] && (await newServer(unserved[0].file));
  for (const candidate of candidates) {
    const { definition, key, value } = candidate;
    try {
      if (server && definition?.isMcp) register(server, definition);
      else tools.push({ ...(await sdkTool(candidate)), definition });
    } catch (error) {
      broken.push({ name: definition?.name ?? key ?? String(value.name), error, definition });
    }
  }
  const named = unserved.flatMap(({ definition }) => definition ?? []);
  if (server) tools.push(...(await toolsOfServers(new Set([server]), named)));
  return { tools, broken };
}

/** Only what `whetstone.tools` exports counts, and not the other tools in the files that it imports. */
async function loadToolsModule(
  file: string,
  exported: Exports,
  definitions: Definitions,
  plan: LoadPlan,
): Promise<LoadedTools> {
  const { context, ...values } = exported;
  const { search, tools: found, servers } = createSearch();
  await search({ ...values, default: await resultOf(values.default, file) }, file);
  const isServing = await settle(plan.mayServe);
  const named = await definitions.finish();
  const served = isServing
    ? await mcpTools(await connectToStdio(), named)
    : await toolsOfServers(servers, named);
  const candidates = withDefinitions([...found.values()], named, plan.root);
  const { tools, broken } = await convertAll(candidates.filter(({ value }) => found.has(value)));
  return { tools: [...served, ...tools], broken, context: isRecord(context) ? context : {} };
}

/** A server's own list is the truth. Without a server, the tools are looked for in the code's values. */
async function loadProgram(
  exported: Map<string, Exports>,
  definitions: Definitions,
  plan: LoadPlan,
): Promise<LoadedTools> {
  const { root, group } = plan;
  if (await settle(plan.mayServe)) {
    const client = await connectToStdio();
    return { tools: await mcpTools(client, await definitions.finish()), broken: [] };
  }
  // The entry may import these only later, or may have failed before it came to them.
  for (const module of plan.modules.filter(({ sites }) => sites.some((site) => !site.isOmitted))) {
    const hasRun = definitions.modules().some((own) => own.module === module);
    const file = join(root, module.path);
    if (!hasRun && !exported.has(file)) await runFile(file, false);
  }

  const { search, tools: found, ofAgent, servers } = createSearch(group?.name);
  for (const [file, values] of exported) await search(values, file);
  for (const own of definitions.modules())
    await search(ownVariables(own), join(root, own.module.path));
  if (group?.kind !== "agent") {
    for (const [file, values] of exported) {
      for (const [name, make] of Object.entries(values)) {
        const needsNothing =
          SERVER_FACTORY.test(name) && typeof make === "function" && make.length === 0;
        if (servers.size === 0 && needsNothing)
          await search({ server: await resultOf(make, file) }, file);
      }
    }
    if ((await toolsOfServers(servers, [])).length > 0) {
      return { tools: await toolsOfServers(servers, await definitions.finish()), broken: [] };
    }
  }

  if (ofAgent.size === 0) await definitions.enterFunctions();
  const candidates = withDefinitions([...found.values()], await definitions.finish(), root);
  function belongs({ value, definition }: Candidate): boolean {
    if (ofAgent.size > 0) return ofAgent.has(value);
    return !!definition || !group || (group.hasOtherTools && !definitions.omitted.has(value));
  }
  const { tools, broken } = await convertAll(candidates.filter(belongs));
  const needsDefaults =
    broken.some(({ error }) => error instanceof MissingDependency) ||
    definitions.modules().some((own) => own.definitions.some(isTemplate));
  return { tools, broken, needsDefaults };
}

export async function loadTools(plan: LoadPlan): Promise<LoadedTools> {
  const definitions = recordDefinitions(plan);
  holdTheApplication();
  installLoader(plan);
  const exported = await runEntries(plan);
  const [entry = ""] = plan.entries;
  return plan.isToolsModule
    ? loadToolsModule(entry, exported.get(entry) ?? {}, definitions, plan)
    : loadProgram(exported, definitions, plan);
}
