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

type ServerOptions = {
  dev?: boolean;
  /** Done before any request is answered. */
  prepare?: (whetstone: Whetstone) => Promise<void>;
};

type RunningServer = {
  url: string;
  whetstone: Whetstone;
  hasLoadedPages: () => boolean;
  close: () => Promise<void>;
};

async function listen(server: Server, config: Config): Promise<number> {
  const { host, port } = config;
  try {
    await once(server.listen(port, host), "listening");
    return (server.address() as AddressInfo).port;
  } catch (error) {
    const isTaken = (error as NodeJS.ErrnoException).code === "EADDRINUSE";
    if (isTaken && config.isBesideAgent) return listen(server, { ...config, port: 0 });
    throw new InputError(
      isTaken
        ? `Port ${port} is taken, perhaps by another Whetstone. Choose another with PORT=${port + 1} or --port ${port + 1}.`
        : `Cannot listen on ${host}, port ${port}: ${messageOf(error)}.`,
    );
  }
}

export async function startServer(
  config: Config,
  { dev = false, prepare }: ServerOptions = {},
): Promise<RunningServer> {
  const server = createServer();
  const port = await listen(server, config);
  let loading: Promise<RequestHandler> | undefined;

  async function open(): Promise<{ whetstone: Whetstone; front: RequestHandler }> {
    await startWorkerThreads();
    const whetstone = await createWhetstone(config);
    globalThis.whetstone = whetstone;
    await prepare?.(whetstone);
    const load = (): Promise<RequestHandler> =>
      (loading ??= loadPages({ dev, httpServer: server, hostname: config.host, port }));
    if (!config.isBesideAgent) await load();
    const pages = withApi(whetstone, async (...given) => (await load())(...given));
    return { whetstone, front: createFront({ ...whetstone, config, dev, pages }) };
  }

  async function close(): Promise<void> {
    server.close();
    // Runs end before connections do, so that viewers see them end.
    await globalThis.whetstone?.close();
    server.closeAllConnections();
  }

  const opening = open();
  server.on("request", (request, response) => {
    opening
      .then(({ front }) => front(request, response))
      .catch((error: unknown) => {
        if (!request.destroyed) console.error(error);
        response.destroy();
      });
  });
  const { whetstone } = await opening.catch(async (error: unknown) => {
    await close();
    throw error;
  });
  const everywhere = config.host === "0.0.0.0" || config.host === "::";
  const host = everywhere ? "localhost" : config.host;
  return {
    url: `http://${isIPv6(host) ? `[${host}]` : host}:${port}`,
    whetstone,
    hasLoadedPages: () => loading !== undefined,
    close,
  };
}
