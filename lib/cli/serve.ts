import { readConfig } from "@/lib/server/config";
import { startServer } from "@/lib/server/http/start-server";

export type ServeOptions = { port?: string; host?: string; dev?: boolean };

export async function serve(options: ServeOptions): Promise<void> {
  const config = readConfig(options);
  const server = await startServer(config, options.dev ?? false);
  console.log(`Whetstone is at ${server.url}\nIts data is in ${config.dataDir}`);
  // The listeners stay, because npm passes on a signal that the terminal has already sent.
  await new Promise((resolve) => process.on("SIGINT", resolve).on("SIGTERM", resolve));
  await server.close();
  process.exit();
}
