import { readConfig } from "@/lib/server/config";
import { startServer } from "@/lib/server/http/start-server";
import { untilStopped } from "./until-stopped";

export type ServeOptions = { port?: string; host?: string; dev?: boolean; worker?: boolean };

export async function serve(options: ServeOptions): Promise<void> {
  const config = readConfig(options);
  const server = await startServer(config, options.dev ?? false);
  const data = config.databaseUrl ? "the PostgreSQL at DATABASE_URL" : config.dataDir;
  console.log(`Whetstone is at ${server.url}\nIts data is in ${data}`);
  await untilStopped(server.close);
}
