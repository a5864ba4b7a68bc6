import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test, vi } from "vitest";
import { startProxy } from "@/test-support/proxy";
import { outboundFetch, restrictOutbound } from "./outbound-fetch";
import { createAddressCheck } from "./private-address";

async function listen(handler, host = "127.0.0.1") {
  const server = createServer(handler).listen(0, host);
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://${host}:${server.address().port}`;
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

async function behindProxy(check) {
  const target = await listen((_request, response) => response.end("reached"));
  const proxy = await startProxy(target);
  for (const name of ["http_proxy", "https_proxy"]) vi.stubEnv(name, proxy.address);
  vi.stubEnv("no_proxy", "127.0.0.3");
  restrictOutbound(check);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    restrictOutbound(undefined);
  });
  return { target, asked: proxy.asked };
}

// As curl's manual describes these variables.
test("goes through the proxy, with a tunnel for HTTPS, except to this machine", async () => {
  const { target, asked } = await behindProxy();
  expect(await (await outboundFetch("http://provider.invalid/v1", {})).text()).toBe("reached");
  await expect(outboundFetch("https://provider.invalid/v1", {})).rejects.toThrow();
  expect(await (await outboundFetch(target, {})).text()).toBe("reached");
  expect(asked).toEqual(["http://provider.invalid/v1", "CONNECT provider.invalid:443"]);
});

test.runIf(process.platform === "linux")("goes directly to a host in no_proxy", async () => {
  const { asked } = await behindProxy();
  const url = await listen((_request, response) => response.end("direct"), "127.0.0.3");
  expect([await (await outboundFetch(url, {})).text(), asked]).toEqual(["direct", []]);
});

test("a proxy is no way around a team server's rule on private addresses", async () => {
  const { target, asked } = await behindProxy(createAddressCheck("127.0.0.4"));
  for (const url of [target, target.replace("127.0.0.1", "127.0.0.2")]) {
    await expect(outboundFetch(url, {})).rejects.toMatchObject({ cause: { code: "FORBIDDEN" } });
  }
  await outboundFetch("http://127.0.0.4/listed", {});
  expect(asked).toEqual(["http://127.0.0.4/listed"]);
});
