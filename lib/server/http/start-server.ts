import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { InputError, messageOf } from "@/lib/utils/errors";
import { startWorkerThreads } from "@/lib/utils/event-loop";
import type { Config } from "../config";
import { createWhetstone, type Whetstone } from "../whetstone";
import { withApi } from "./api-handler";
import { createFront, type RequestHandler } from "./front";
import { loadPages } from "./pages";

declare global {
  /** How app/ reaches the running Whetstone. It is global because Next gives each of its bundles its own copy of a module. */
  var whetstone: Whetstone | undefined;
}

async function listen(server: Server, { host, port }: Config): Promise<number> {
  try {
    await once(server.listen(port, host), "listening");
    return (server.address() as AddressInfo).port;
  } catch (error) {
    throw new InputError(
      (error as NodeJS.ErrnoException).code === "EADDRINUSE"
        ? `Port ${port} is taken, perhaps by another Whetstone. Choose another with PORT=${port + 1} or --port ${port + 1}.`
        : `Cannot listen on ${host}, port ${port}: ${messageOf(error)}.`,
    );
  }
}

export async function startServer(
  config: Config,
  dev: boolean,
  /** Done before any request is answered. */
  prepare: (whetstone: Whetstone) => Promise<void>,
): Promise<{ url: string; close: () => Promise<void> }> {
  const server = createServer();
  const port = await listen(server, config);

  async function open(): Promise<RequestHandler> {
    await startWorkerThreads();
    const whetstone = await createWhetstone(config);
    globalThis.whetstone = whetstone;
    await prepare(whetstone);
    const pages = await loadPages({ dev, httpServer: server, hostname: config.host, port });
    return createFront({ ...whetstone, config, dev, pages: withApi(whetstone, pages) });
  }

  async function close(): Promise<void> {
    server.close();
    // Runs end before connections do, so that viewers see them end.
    await globalThis.whetstone?.close();
    server.closeAllConnections();
  }

  const front = open();
  server.on("request", (request, response) => {
    front
      .then((handle) => handle(request, response))
      .catch((error: unknown) => {
        if (!request.destroyed) console.error(error);
        response.destroy();
      });
  });
  try {
    await front;
  } catch (error) {
    await close();
    throw error;
  }
  const everywhere = config.host === "0.0.0.0" || config.host === "::";
  const host = everywhere ? "localhost" : config.host;
  return { url: `http://${isIPv6(host) ? `[${host}]` : host}:${port}`, close };
}
