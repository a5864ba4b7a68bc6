import { resolve } from "node:path";
import { looksLikeOpenApi, looksLikeServers } from "@/lib/domain/document-kinds";
import { readConfig } from "@/lib/server/config";
import { startServer } from "@/lib/server/http/start-server";
import { type DiskSource, followFile } from "@/lib/server/projects/follow-file";
import { InputError } from "@/lib/utils/errors";
import { readFromDisk } from "../input/read-tools";
import { withFolder } from "../input/repository";
import { untilStopped } from "../until-stopped";

type ServeOptions = { port?: string; host?: string; dev?: boolean; worker?: boolean };

async function readFollowed(path: string): Promise<DiskSource> {
  const read = await readFromDisk(path);
  const text = read.source.files[0]?.text ?? "";
  // Such a file has no tools to edit, and a list of servers may contain secrets.
  if (looksLikeServers(text) || looksLikeOpenApi(text)) {
    throw new InputError(
      `${path} describes servers or an API, which a project cannot follow. Serve without it, and drop it on the workbench.`,
    );
  }
  return { ...read, source: withFolder(read) };
}

export async function serve(path: string | undefined, options: ServeOptions): Promise<void> {
  const config = readConfig(options);
  const server = await startServer(
    config,
    options.dev ?? false,
    async ({ projects, followers, api }) => {
      if (path === undefined) return;
      const follower = await followFile(
        projects,
        resolve(path),
        () => readFollowed(path),
        async (project) => (await api.tools.analyze(project)).tools,
      );
      followers.set(follower.projectId, follower);
    },
  );
  const data = config.databaseUrl ? "the PostgreSQL at DATABASE_URL" : config.dataDir;
  console.log(`Whetstone is at ${server.url}\nIts data is in ${data}`);
  if (path !== undefined) console.log(`It follows ${resolve(path)}`);
  await untilStopped(server.close);
}
