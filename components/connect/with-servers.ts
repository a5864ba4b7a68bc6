import { api } from "@/components/api/client";
import { freeSourceId, withSource } from "@/components/project/project-changes";
import { serverSource } from "@/lib/domain/mcp-servers";
import type { Project } from "@/lib/domain/project";
import type { McpServer, SourceFile } from "@/lib/domain/source";

/** The servers that these files list, off, and with their secrets moved to Whetstone's store. */
export async function serversIn(files: SourceFile[]): Promise<McpServer[]> {
  const servers: McpServer[] = [];
  for (const file of files) servers.push(...(await api.connections.readServers(file)));
  return servers;
}

/** If the project has a server of that name, it gets the new address, and keeps its tools and edits. */
export function withServer(project: Project, server: McpServer): Project {
  const { sources } = project;
  const known = sources.find((source) => source.server?.name === server.name);
  if (known) return withSource(project, known.id, (source) => ({ ...source, server }));
  const id = freeSourceId(project, "server");
  return { ...project, sources: [...sources, serverSource(id, server)] };
}
