import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { outboundFetch } from "./outbound-fetch";

async function listen(handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

test("sends headers and a body, and reads the reply", async () => {
  const url = await listen((request, response) => {
    request.pipe(response.writeHead(429, { "retry-after": request.headers["x-wait"] }));
  });
  const reply = await outboundFetch(url, {
    method: "POST",
    headers: { "x-wait": "3" },
    body: "né",
  });
  expect([reply.status, reply.headers.get("retry-after"), await reply.text()]).toEqual([
    429,
    "3",
    "né",
  ]);
});

test("follows no redirect", async () => {
  const seen = [];
  const elsewhere = await listen((request, response) => response.end(`${seen.push(request.url)}`));
  const url = await listen((_, response) => response.writeHead(307, { location: elsewhere }).end());
  const reply = await outboundFetch(url, { headers: { authorization: "Bearer key" } });
  expect([reply.status, seen]).toEqual([307, []]);
});

test("a body that is cut off fails, and never looks complete", async () => {
  const url = await listen((_, response) => response.write("half", () => response.destroy()));
  await expect((await outboundFetch(url, {})).text()).rejects.toThrow("terminated");
});

test("an abort ends the read and closes the connection", async () => {
  let closed: Promise<unknown>;
  const url = await listen((_, response) => {
    closed = once(response, "close");
    response.write("start");
  });
  const stopper = new AbortController();
  const reading = (await outboundFetch(url, { signal: stopper.signal })).text();
  stopper.abort(new Error("Stopped."));
  await expect(reading).rejects.toThrow("Stopped.");
  await closed;
});
