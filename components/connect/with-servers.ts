import { api } from "@/components/api/client";
import { freeName } from "@/components/project/project-changes";
import { serverSource } from "@/lib/domain/mcp-servers";
import type { Project } from "@/lib/domain/project";
import type { McpServer, SourceFile } from "@/lib/domain/source";
import type { Result } from "@/lib/utils/result";
import { resultOf } from "@/lib/utils/result";

/** The servers that these files list, off, and with their secrets moved to Whetstone's store. */
export async function serversIn(files: SourceFile[]): Promise<Result<McpServer[]>> {
  const servers: McpServer[] = [];
  for (const file of files) {
    const read = await resultOf(api.connections.readServers(file));
    if (!read.ok) return read;
    servers.push(...read.value);
  }
  return { ok: true, value: servers };
}

/** If the project has a server of that name, it gets the new address, and keeps its tools and edits. */
export function withServer(project: Project, server: McpServer): Project {
  const { sources } = project;
  const known = sources.find((source) => source.server?.name === server.name);
  if (known) {
    return {
      ...project,
      sources: sources.map((each) => (each === known ? { ...each, server } : each)),
    };
  }
  const id = freeName(
    sources.map(({ id }) => id),
    (attempt) => `server-${attempt}`,
  );
  return { ...project, sources: [...sources, serverSource(id, server)] };
}
