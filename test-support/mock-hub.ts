import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

/** Hugging Face on loopback: every file redirects, with its checksum, to the same bytes. */
export async function startMockHub(file: Buffer) {
  const hub = {
    url: "",
    /** The `Range` of each request for the bytes. */
    ranges: [] as (string | undefined)[],
    sha256: createHash("sha256").update(file).digest("hex"),
    /** Sends this many bytes and then hangs, or cuts the socket. */
    stop: undefined as { after: number; cut?: boolean } | undefined,
    ignoresRange: false,
    status: 200,
    async close() {
      server.closeAllConnections();
      await once(server.close(), "close");
    },
  };
  const server = createServer(({ url, headers }, response) => {
    if (hub.status !== 200) return response.writeHead(hub.status).end();
    if (url !== "/bytes") {
      const redirect = { location: "/bytes", "x-linked-etag": `"${hub.sha256}"` };
      return response.writeHead(302, redirect).end();
    }
    hub.ranges.push(headers.range);
    const from = hub.ignoresRange ? 0 : Number(headers.range?.match(/\d+/)?.[0] ?? 0);
    response.writeHead(from > 0 ? 206 : 200, { "content-length": file.length - from });
    const { stop } = hub;
    if (!stop) return response.end(file.subarray(from));
    response.write(file.subarray(from, stop.after), () => stop.cut && response.socket?.end());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  hub.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return hub;
}
