import { onTestFinished } from "vitest";
import type { JsonObject } from "../lib/domain/json";
import { serverSource } from "../lib/domain/mcp-servers";
import { newProject } from "../lib/domain/new-project";
import type { Project } from "../lib/domain/project";
import { startHttpServer } from "./http-server";
import type { openWhetstone } from "./whetstone";

type Whetstone = Awaited<ReturnType<typeof openWhetstone>>;

export async function serveForTest(...given: Parameters<typeof startHttpServer>) {
  const server = await startHttpServer(...given);
  onTestFinished(server.close);
  return server;
}

/** Pastes an `mcpServers` block and turns its servers on, as the Connections dialog does. */
export async function connectServers({ api }: Whetstone, mcpServers: object, trusted = false) {
  const text = JSON.stringify({ mcpServers });
  const servers = await api.connections.readServers({ path: "servers.json", text });
  return Promise.all(
    servers.map(async (server) => {
      const listing = await api.connections.listTools(server.address);
      if (listing.needsSignIn) throw new Error("The server asks for a sign-in (HTTP 401).");
      const { instructions, text: tools } = listing;
      return serverSource(server.name, { ...server, on: true, trusted, instructions }, tools);
    }),
  );
}

/** A project, and a way to call its tools one at a time. */
export async function withProject(whetstone: Whetstone, fields: Partial<Project>) {
  const project = newProject({ name: "Real", ...fields });
  const { id: projectId } = await whetstone.projects.create(project);
  const trial = (toolId: string, input: JsonObject = {}) =>
    whetstone.api.tools.try({ projectId, toolId, arguments: input });
  const call = async (toolId: string, input?: JsonObject) => (await trial(toolId, input)).reply;
  return { project, projectId, trial, call, analysis: await whetstone.api.tools.analyze(project) };
}

/** A script for the mock provider that calls the tool which the prompt names, once. */
export const callNamedTool = ({ prompt, results }) =>
  results.length > 0 ? { text: "Done" } : { calls: [{ name: prompt, arguments: {} }] };
