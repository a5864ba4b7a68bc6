import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

/** An OTLP endpoint on loopback that takes JSON, and keeps what it got. */
export async function startCollector() {
  const requests = [];
  const reply = { status: 200, body: {} as object };
  const server = createServer(async (request, response) => {
    if (request.method !== "POST" || request.url !== "/v1/traces")
      return response.writeHead(404).end();
    if (request.headers["content-type"] !== "application/json")
      return response.writeHead(415).end();
    requests.push({ headers: request.headers, body: await json(request) });
    response.writeHead(reply.status).end(JSON.stringify(reply.body));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    reply,
    spans: () => requests.flatMap(({ body }) => body.resourceSpans[0].scopeSpans[0].spans),
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
