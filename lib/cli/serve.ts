import { resolve } from "node:path";
import { readConfig } from "@/lib/server/config";
import { followFile } from "@/lib/server/follow-file";
import { startServer } from "@/lib/server/http/start-server";
import { readFromDisk } from "./read-tools";
import { untilStopped } from "./until-stopped";

export type ServeOptions = { port?: string; host?: string; dev?: boolean; worker?: boolean };

export async function serve(path: string | undefined, options: ServeOptions): Promise<void> {
  const config = readConfig(options);
  const server = await startServer(
    config,
    options.dev ?? false,
    async ({ projects, followers }) => {
      if (path === undefined) return;
      const follower = await followFile(projects, resolve(path), () => readFromDisk(path));
      followers.set(follower.projectId, follower);
    },
  );
  const data = config.databaseUrl ? "the PostgreSQL at DATABASE_URL" : config.dataDir;
  console.log(`Whetstone is at ${server.url}\nIts data is in ${data}`);
  if (path !== undefined) console.log(`It follows ${resolve(path)}`);
  await untilStopped(server.close);
}
