import { once } from "node:events";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";

/** A company's proxy on loopback. It passes plain requests to `target`, and notes but refuses tunnels. */
export async function startProxy(target: string): Promise<{ address: string; asked: string[] }> {
  const asked: string[] = [];
  const server = createServer((incoming, response) => {
    const { url = "", method, headers } = incoming;
    asked.push(url);
    const onward = request(new URL(new URL(url).pathname, target), { method, headers }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode ?? 502, reply.headers)),
    );
    incoming.pipe(onward);
  }).on("connect", ({ url }, socket) => {
    asked.push(`CONNECT ${url}`);
    socket.on("error", () => {}).end("HTTP/1.1 403 Forbidden\r\n\r\n");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { address: `127.0.0.1:${(server.address() as AddressInfo).port}`, asked };
}
