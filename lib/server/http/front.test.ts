import { once } from "node:events";
import { createServer, request } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { describe, expect, onTestFinished, test } from "vitest";
import { openDatabase } from "@/lib/store/database/database";
import { createEndedSessions } from "@/lib/store/session-store";
import { tempFolder } from "@/test-support/temp-folder";
import { readConfig } from "../config";
import { createAccess } from "./access";
import { createFront } from "./front";

const TOKEN = "a-long-access-token";

async function start(env = {}, dataDir = tempFolder()) {
  const config = readConfig({}, env);
  const db = await openDatabase(dataDir);
  onTestFinished(() => db.destroy());
  const front = createFront({
    config,
    access: createAccess(config.accessToken, createEndedSessions(db)),
    dev: false,
    isHealthy: async () => true,
    pages: async (_, response) => void response.end("page"),
  });
  const server = createServer(front).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const { port } = server.address();
  async function ask(path, { body, ...options } = {}) {
    const [reply] = await once(
      request({ host: "127.0.0.1", port, path, agent: false, ...options }).end(body),
      "response",
    );
    return { status: reply.statusCode, headers: reply.headers, body: await text(reply) };
  }
  const signIn = (fields) =>
    ask("/sign-in", { method: "POST", body: `${new URLSearchParams(fields)}` });
  return { ask, signIn, port };
}

describe("with no token", () => {
  test("only loopback names and our own pages get in", async () => {
    const { ask, port } = await start();
    const status = async (headers) => (await ask("/", { method: "POST", headers })).status;
    expect(await status({})).toBe(200);
    expect(await status({ host: `localhost:${port}`, origin: `http://localhost:${port}` })).toBe(
      200,
    );
    expect(await status({ host: "rebound.example" })).toBe(403);
    expect(await status({ host: "127.0.0.1.example" })).toBe(403);
    expect(await status({ origin: "https://other.example" })).toBe(403);
    expect(await status({ origin: "http://127.0.0.1:1" })).toBe(403);
    expect(await status({ origin: "null" })).toBe(403);
    expect((await ask("/")).headers["content-security-policy"]).toContain("frame-ancestors 'none'");
  });

  test("the server refuses to start where others could reach it", () => {
    expect(() => readConfig({ host: "0.0.0.0" }, {})).toThrow(/WHETSTONE_ACCESS_TOKEN/);
    expect(() => readConfig({}, { WHETSTONE_PUBLIC_URL: "https://w.example" })).toThrow(
      /w\.example/,
    );
    expect(readConfig({}, { HOST: "::", WHETSTONE_ACCESS_TOKEN: TOKEN }).host).toBe("::");
    expect(() => readConfig({}, { PORT: "http" })).toThrow(/must be a number/);
  });
});

describe("with a token", () => {
  const env = { WHETSTONE_ACCESS_TOKEN: TOKEN };

  test("a visitor can read share links and nothing else", async () => {
    const { ask } = await start(env);
    for (const path of ["/s/abc", "/s/abc/stream?after=3", "/_next/static/a/b.js", "/sign-in"]) {
      expect((await ask(path)).body, path).toBe("page");
    }
    const closed = ["/", "/settings", "/api/runs/1/stream", "/s/../settings", "/s/%2e%2e/p/1"];
    for (const path of [...closed, "/_next/static/../../settings", "/_next/image?url=/"]) {
      expect([303, 401], path).toContain((await ask(path)).status);
    }
    expect((await ask("/s/abc", { method: "POST" })).status).toBe(401);
    expect((await ask("/healthz")).body).toBe("ok\n");
  });

  test("signing in gives a cookie and goes back, but never to another site", async () => {
    const { ask, signIn } = await start(env);
    expect((await ask("/p/1?run=2")).headers.location).toBe("/sign-in?next=%2Fp%2F1%3Frun%3D2");
    const { headers } = await signIn({ token: TOKEN, next: "/p/1?run=2" });
    expect(headers.location).toBe("/p/1?run=2");
    const [cookie] = headers["set-cookie"][0].split(";");
    expect(cookie).not.toContain(TOKEN);
    expect((await ask("/", { headers: { cookie } })).body).toBe("page");
    expect((await ask("/", { headers: { cookie: cookie.replace("=", "=9") } })).status).toBe(303);
    expect((await signIn({ token: TOKEN, next: "//other.example" })).headers.location).toBe("/");
  });

  test("signing out ends that session on every server, even for a copy of its cookie", async () => {
    const dataDir = tempFolder();
    const [one, other] = [await start(env, dataDir), await start(env, dataDir)];
    const session = async () => {
      await setTimeout(2);
      const { headers } = await one.signIn({ token: TOKEN });
      return { headers: { cookie: headers["set-cookie"][0].split(";")[0] } };
    };
    const [mine, colleagues] = [await session(), await session()];
    expect((await other.ask("/api/session", mine)).status).toBe(200);

    const { headers } = await one.ask("/sign-out", { ...mine, method: "POST" });
    expect(headers.location).toBe("/sign-in");
    expect(headers["set-cookie"][0]).toContain("Max-Age=0");
    expect((await other.ask("/api/session", mine)).status).toBe(401);
    expect((await other.ask("/api/session", colleagues)).status).toBe(200);
  });

  test("scripts send it as a bearer token, and guessing is cut short", async () => {
    const { ask, signIn } = await start(env);
    const status = async (token) =>
      (await ask("/api/analyze", { headers: { authorization: `Bearer ${token}` } })).status;
    expect(await status(TOKEN)).toBe(200);
    for (let guess = 0; guess < 10; guess++) expect(await status(guess)).toBe(401);
    expect(await status(TOKEN)).toBe(429);
    expect((await signIn({ token: TOKEN })).headers.location).toContain("problem=blocked");
  });
});
