import { resolve } from "node:path";
import { readConfig } from "@/lib/server/config";
import { startServer } from "@/lib/server/http/start-server";
import { followTools } from "../input/follow-tools";
import { untilStopped } from "../until-stopped";

type ServeOptions = { port?: string; host?: string; dev?: boolean; worker?: boolean };

export async function serve(path: string | undefined, options: ServeOptions): Promise<void> {
  const config = readConfig(options);
  const server = await startServer(config, {
    dev: options.dev,
    prepare: path === undefined ? undefined : (whetstone) => followTools(whetstone, path),
  });
  const data = config.databaseUrl ? "the PostgreSQL at DATABASE_URL" : config.dataDir;
  console.log(`Whetstone is at ${server.url}\nIts data is in ${data}`);
  if (path !== undefined) console.log(`It follows ${resolve(path)}`);
  await untilStopped(server.close);
}
