import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

type Received = { method: string; url: string; headers: IncomingHttpHeaders; body: string };

/** A server on loopback that keeps what it gets. Unless told otherwise, it answers with that. */
export async function startHttpServer(
  answer = (request: Received, response: ServerResponse): unknown =>
    response.end(JSON.stringify(request)),
) {
  const requests: Received[] = [];
  const server = createServer(async (incoming, response) => {
    const { method = "", url = "", headers } = incoming;
    const request = { method, url, headers, body: await text(incoming) };
    requests.push(request);
    answer(request, response);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  function close(): void {
    server.close();
    server.closeAllConnections();
  }
  return { origin: `http://127.0.0.1:${port}`, port, requests, close };
}

/** For a program that cannot be told to take any port. */
export async function freePort(): Promise<number> {
  const { port, close } = await startHttpServer();
  close();
  return port;
}
