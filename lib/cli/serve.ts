import { readConfig } from "@/lib/server/config";
import { startServer } from "@/lib/server/http/start-server";

export type ServeOptions = { port?: string; host?: string; dev?: boolean };

export async function serve(options: ServeOptions): Promise<void> {
  const config = readConfig(options);
  const server = await startServer(config, options.dev ?? false);
  let closing: Promise<void> | undefined;
  for (const signal of ["SIGINT", "SIGTERM"]) {
    // npm passes on a signal that the terminal has already sent, so it can arrive twice.
    process.on(signal, () => {
      closing ??= server.close().then(() => process.exit());
    });
  }
  console.log(`Whetstone is at ${server.url}\nIts data is in ${config.dataDir}`);
}
