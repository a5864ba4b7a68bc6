import { join } from "node:path";
import { type LoadedModule, valueIn } from "@/lib/sandbox/vm/definitions";
import { attempt, isRecord } from "@/lib/sandbox/vm/missing";
import type { NamedTool } from "@/lib/sandbox/vm/name-tools";
import type { LoadPlan } from "../protocol";
import { recordDefinitions } from "./definitions";
import { createSearch } from "./find-values";
import { type Exports, installLoader } from "./loader";
import type { Candidate, Members, NativeTool, SdkTool } from "./native-tool";
import { isLangChainTool, langChainTool } from "./sdks/langchain";
import { isMastraTool, mastraTool } from "./sdks/mastra";
import { connectToServer, connectToStdio, mcpTools, newServer, register } from "./sdks/mcp";
import { isOpenAiAgentsTool, openAiAgentsTool } from "./sdks/openai-agents";
import { plainTool } from "./sdks/plain";
import { holdTheApplication, noteFailure, runFile, settle } from "./start-up";

export type BrokenTool = { name: string; error: unknown; definition?: NamedTool };
export type LoadedTools = { tools: NativeTool[]; broken: BrokenTool[]; context: Members };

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

export async function loadTools(plan: LoadPlan): Promise<LoadedTools> {
  const { root, entries, group, mayServe, isToolsModule } = plan;
  const [entry = root] = entries;
  const loaded: LoadedTools = { tools: [], broken: [], context: {} };
  const definitions = recordDefinitions(plan);
  const { search, tools: found, servers } = createSearch();
  holdTheApplication();
  installLoader(plan);

  async function call(factory: unknown, file: string): Promise<void> {
    try {
      if (typeof factory === "function") await search({ default: await factory() }, file);
    } catch (error) {
      noteFailure(error, file);
    }
  }

  const exported = new Map<string, Exports>();
  for (const file of entries) {
    const asProgram = mayServe && file === entry && !isToolsModule;
    exported.set(file, await runFile(file, asProgram, plan.esModules.includes(file)));
  }
  if (isToolsModule) {
    const { default: build, context } = exported.get(entry) ?? {};
    await call(build, entry);
    if (isRecord(context)) loaded.context = context;
  }
  if (await settle(mayServe)) {
    const client = await connectToStdio();
    return { ...loaded, tools: await mcpTools(client, definitions.finish()) };
  }

  if (!isToolsModule) {
    // The entry may import these only later, or may have failed before it came to them.
    for (const module of plan.modules.filter(({ sites }) => sites.length > 0)) {
      const hasRun = definitions.modules().some((own) => own.module === module);
      const file = join(root, module.path);
      if (!hasRun && !exported.has(file)) await runFile(file, false);
    }
  }
  for (const [file, values] of exported) await search(values, file);
  if (!isToolsModule) {
    for (const own of definitions.modules())
      await search(ownVariables(own), join(root, own.module.path));
    for (const [file, values] of exported) {
      for (const [name, factory] of Object.entries(values)) {
        const needsNothing = typeof factory === "function" && factory.length === 0;
        if (servers.size === 0 && SERVER_FACTORY.test(name) && needsNothing)
          await call(factory, file);
      }
    }
  }

  if (group?.kind === "agent") servers.clear();
  const clients = await Promise.all([...servers].map(connectToServer));
  const hasServedTools =
    (await Promise.all(clients.map((one) => mcpTools(one, [])))).flat().length > 0;
  if (!hasServedTools && !isToolsModule) await definitions.enterFunctions();
  const named = definitions.finish();
  for (const client of clients) loaded.tools.push(...(await mcpTools(client, named)));
  if (hasServedTools && !isToolsModule) return loaded;

  let candidates = withDefinitions([...found.values()], named, root).filter(
    ({ value, definition }) =>
      definition || !group || (group.hasOtherTools && !definitions.omitted.has(value)),
  );
  if (isToolsModule) candidates = candidates.filter(({ value }) => found.has(value));
  const unserved = candidates.flatMap(({ definition }) => (definition?.isMcp ? definition : []));
  const server = unserved[0] && (await newServer(join(root, unserved[0].file)));
  for (const candidate of candidates) {
    const { definition, key, value } = candidate;
    try {
      if (server && definition?.isMcp) register(server, definition);
      else loaded.tools.push({ ...(await sdkTool(candidate)), definition });
    } catch (error) {
      loaded.broken.push({
        name: definition?.name ?? key ?? String(value.name),
        error,
        definition,
      });
    }
  }
  if (server) loaded.tools.push(...(await mcpTools(await connectToServer(server), unserved)));
  return loaded;
}
