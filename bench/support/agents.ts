// The same tools behind each contender's HTTP server.
import { copyFileSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { HARDENED } from "@/lib/domain/guard-presets";
import type { ModelSettings } from "@/lib/domain/model";
import { newProject } from "@/lib/domain/new-project";
import type { Source } from "@/lib/domain/source";
import { clientOf } from "@/test-support/client";
import { BINARY, launch, type Served, serve } from "@/test-support/serve";
import { installPeer, isolated } from "./peers";
import type { Plan } from "./provider";
import { scratch } from "./scratch";
import { zodModule } from "./tool-sources";

/** `run` returns at the last event, and throws unless every call was answered. */
export type Agent = Served & { run: (plan: Plan) => Promise<void> };

function check(plan: Plan, stream: string, success: string): void {
  const answered = stream.split(success).length - 1;
  if (answered !== (plan.steps - 1) * plan.callsAStep || !stream.includes("Finished")) {
    throw new Error(`A run answered ${answered} calls and ended with: ${stream.slice(-600)}`);
  }
}

const GUARDS = { ...HARDENED, limits: { ...HARDENED.limits, steps: 100, calls: 300 } };

function runner(url: string, projectId: string): Agent["run"] {
  const client = clientOf(url);
  return async (plan) => {
    const { runId } = await client.api.runs.start({ projectId, prompt: JSON.stringify(plan) });
    check(plan, await client.text(`/api/runs/${runId}/stream`), '"outcome":"ok"');
  };
}

export async function whetstone(sources: Source[], model: ModelSettings, node?: string) {
  const server = await serve(isolated(scratch()), [], BINARY, node);
  const { projects } = clientOf(server.url).api;
  const addProject = async (model: ModelSettings): Promise<string> =>
    (await projects.create(newProject({ name: "Bench", sources, model, guards: GUARDS }))).id;
  return { ...server, run: runner(server.url, await addProject(model)), addProject };
}

/** With `--native`. The tools are left as writes, so the start of each call is stored before it runs. */
export async function nativeWhetstone(
  tools: number,
  model: ModelSettings,
  node?: string,
): Promise<Agent> {
  const folder = scratch();
  symlinkSync(resolve("node_modules"), join(folder, "node_modules"));
  const file = join(folder, "tools.mjs");
  writeFileSync(file, zodModule(tools));
  const server = await serve(isolated(scratch()), [file, "--native"], BINARY, node);
  const { projects, tools: operations } = clientOf(server.url).api;
  const [{ id }] = await projects.list();
  const { revision, project } = await projects.get({ id });
  await projects.save({ id, revision, project: { ...project, model, guards: GUARDS } });
  const loaded = (await operations.analyze(project)).tools.filter(({ native }) => native);
  if (loaded.length !== tools) throw new Error(`Only ${loaded.length} tools loaded in Node.`);
  return { ...server, run: runner(server.url, id) };
}

/** Starts a script of `bench/peers` in a folder from which it finds its packages. */
async function peer(script: string, folder: string, module: string, url: string, node?: string) {
  mkdirSync(folder, { recursive: true });
  copyFileSync(join("bench/peers", script), join(folder, script));
  writeFileSync(join(folder, "tools.mjs"), module);
  const words = [join(folder, script), "./tools.mjs", url];
  return launch(words, isolated(scratch()), /Serving at (\S+)\n/, node);
}

async function post(url: string, body: unknown): Promise<string> {
  const headers = { "content-type": "application/json" };
  return (await fetch(url, { method: "POST", headers, body: JSON.stringify(body) })).text();
}

export async function mastra(tools: number, model: ModelSettings): Promise<Agent> {
  const { folder, node } = installPeer("mastra");
  const module = zodModule(tools)
    .replace('{ tool } from "ai"', '{ createTool } from "@mastra/core/tools"')
    .replace(/(\w+) = tool\(\{/g, '$1 = createTool({ id: "$1",');
  const server = await peer("mastra.mjs", folder, module, model.baseUrl, node);
  async function run(plan: Plan): Promise<void> {
    const memory = { thread: crypto.randomUUID(), resource: "bench" };
    const request = { messages: JSON.stringify(plan), maxSteps: plan.steps, memory };
    check(
      plan,
      await post(`${server.url}/api/agents/bench/stream`, request),
      'data: {"type":"tool-result"',
    );
  }
  return { ...server, run };
}

export async function streamText(tools: number, model: ModelSettings): Promise<Agent> {
  const folder = resolve("node_modules/.cache/bench");
  const server = await peer("stream-text.mjs", folder, zodModule(tools), model.baseUrl);
  async function run(plan: Plan): Promise<void> {
    check(
      plan,
      await post(server.url, { model, prompt: JSON.stringify(plan) }),
      "tool-output-available",
    );
  }
  return { ...server, run };
}
