import { once } from "node:events";
import type { ServerResponse } from "node:http";
import { buffer } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { sql } from "kysely";
import { request } from "undici";
import { expect, it, onTestFinished, vi } from "vitest";
import { newProject } from "@/lib/domain/new-project";
import { startHttpServer } from "@/test-support/http-server";
import { openRecorder } from "@/test-support/recorder";
import { serve } from "@/test-support/serve";
import { databaseOf } from "@/test-support/whetstone";
import { upstreamUrl } from "./upstream";

const KEY = "a-long-key-of-the-agent";
const QUESTION = { model: "m", messages: [{ role: "user", content: "Hi" }] };
const ANSWER = JSON.stringify({
  choices: [{ message: { content: "Hello" }, finish_reason: "stop" }],
});
const CHUNK = `data: ${JSON.stringify({ choices: [{ delta: { content: "Hel" } }] })}\n\n`;

async function start(answer: Parameters<typeof startHttpServer>[0]) {
  const provider = await startHttpServer(answer);
  onTestFinished(provider.close);
  return { provider, ...(await openRecorder(`${provider.origin}/v1`)) };
}

const send = (url: string, body: object = QUESTION) =>
  request(`${url}/chat/completions`, { method: "POST", body: JSON.stringify(body) });

it("passes bytes, status and headers both ways, and reads a compressed reply", async () => {
  const zipped = gzipSync(ANSWER);
  const headers = { "content-encoding": "gzip", "x-request-id": "7", "set-cookie": ["a=1", "b=2"] };
  const { provider, url, finish } = await start((_, out) =>
    out.writeHead(201, headers).end(zipped),
  );
  const body =
    '{ "model":"m", "seed": 12345678901234567890,\n"messages":[{"role":"user","content":"\\u00e9"}]}';
  const sent = { authorization: `Bearer ${KEY}`, "x-own": "1" };
  const reply = await request(`${url}/chat/completions?a=b%20c`, {
    method: "POST",
    body,
    headers: sent,
  });

  expect(reply).toMatchObject({ statusCode: 201, headers });
  expect(await buffer(reply.body)).toEqual(zipped);
  expect(provider.requests).toMatchObject([
    { url: "/v1/chat/completions?a=b%20c", body, headers: sent },
  ]);
  const [run] = await finish();
  expect(run).toMatchObject({ prompt: "é", status: "completed" });
  expect(run.events.filter(({ type }) => type === "notice")).toEqual([]);
  expect(run.events.at(-2)).toMatchObject({ parts: [{ text: "Hello" }] });
});

it("passes each chunk on at once, and the agent's cancellation too", async () => {
  let open: ServerResponse | undefined;
  const { url, finish } = await start((_, out) => {
    open = out;
    out.write(CHUNK);
  });
  const { body } = await send(url, { ...QUESTION, stream: true });
  expect(String((await once(body, "data"))[0])).toBe(CHUNK);
  body.on("error", () => {}).destroy();
  await once(open as ServerResponse, "close");
  expect(await finish()).toMatchObject([
    { status: expect.stringMatching(/cancelled|interrupted/) },
  ]);
});

it("breaks the agent's connection where the provider's broke", async () => {
  const { url, finish } = await start((_, out) => out.write(CHUNK, () => out.destroy()));
  await expect((await send(url)).body.text()).rejects.toThrow();
  expect(await finish()).toMatchObject([{ status: "failed" }]);
});

it("passes on what it cannot read, and other paths, without making a run", async () => {
  const { url, provider, finish } = await start((_, out) => out.end("fine"));
  for (const path of ["/chat/completions", "/embeddings"]) {
    expect(await (await request(url + path, { method: "POST", body: "{no" })).body.text()).toBe(
      "fine",
    );
  }
  await (await request(`${url}/models`)).body.text();
  expect(provider.requests.map(({ body }) => body)).toEqual(["{no", "{no", ""]);
  expect(await finish()).toEqual([]);
});

it("keeps the agent behind the recorder when the provider redirects it", async () => {
  const { post, finish } = await start((sent, out) => {
    if (sent.url === "/v1/chat/completions") out.end(ANSWER);
    else out.writeHead(307, { location: "/v1/chat/completions" }).end();
  });
  expect(await post("/chat/completions/", QUESTION)).toEqual({ status: 200, text: ANSWER });
  expect((await finish()).at(-1)).toMatchObject({ status: "completed" });
});

it("reads a Gemini request that has one message in place of a list", async () => {
  const { post, finish } = await start((_, out) => out.end());
  await post("/models/g:generateContent", { contents: { parts: { text: "Hi" } } });
  expect(await finish()).toMatchObject([{ prompt: "Hi" }]);
});

it("keeps no key, even one that the provider or the agent quotes", async () => {
  const refusal = JSON.stringify({ error: { message: `Wrong key: ${KEY}` } });
  const { post, finish } = await start((_, out) => out.writeHead(401).end(refusal));
  const contents = [{ role: "user", parts: [{ text: `My key is ${KEY}` }] }];
  expect(await post(`/models/g:generateContent?key=${KEY}`, { contents })).toEqual({
    status: 401,
    text: refusal,
  });
  await post("/messages", QUESTION, { "x-api-key": KEY });
  const runs = await finish();
  expect(runs.map(({ status }) => status)).toEqual(["failed", "failed"]);
  expect(JSON.stringify(runs)).not.toContain(KEY);
});

it("keeps no key from a cookie, a password, the query or a field of the body", async () => {
  const refusal = JSON.stringify({ error: { message: `Wrong key: ${KEY}` } });
  const { post, finish } = await start((_, out) => out.writeHead(401).end(refusal));
  await post("/chat/completions", QUESTION, { cookie: `theme=dark; id=${KEY}` });
  await post("/chat/completions", QUESTION, { authorization: `Basic ${btoa(`me:${KEY}`)}` });
  await post(`/chat/completions?code=${KEY}`, QUESTION);
  const forGateway = { api_key: `${KEY}-2`, extra_headers: { "x-own": `${KEY}-3` } };
  await post("/chat/completions", { ...QUESTION, ...forGateway }, { "api-key": `${KEY}-1` });
  const [cookie, password, query, inBody] = await finish();
  expect(JSON.stringify([cookie, password, query])).not.toContain(KEY);
  expect(JSON.stringify(inBody)).not.toContain(`${KEY}-`);
});

it("keeps no key that the model has read and repeats", async () => {
  const chunks = [KEY.slice(0, 9), KEY.slice(9)].map((content) => ({ delta: { content } }));
  const events = [...chunks, { finish_reason: "stop" }].map(
    (choice) => `data: ${JSON.stringify({ choices: [choice] })}\n\n`,
  );
  const { post, finish } = await start((_, out) => out.end(events.join("")));
  const body = { model: "m", stream: true, messages: [{ role: "user", content: `Say ${KEY}` }] };
  await post("/chat/completions", body, { authorization: `Bearer ${KEY}` });
  const runs = await finish();
  expect(runs).toMatchObject([{ status: "completed" }]);
  expect(JSON.stringify(runs)).not.toContain(KEY.slice(9));
});

it("answers the agent while another process has locked the database", async () => {
  const whetstone = await start((_, out) => out.end(ANSWER));
  const other = await databaseOf(whetstone);
  await other.transaction().execute(async (tx) => {
    await sql`update projects set revision = revision`.execute(tx);
    for (const until = Date.now() + 200; Date.now() < until; ) {
      expect(await (await send(whetstone.url)).body.text()).toBe(ANSWER);
    }
  });
  expect(await whetstone.finish()).toHaveLength(whetstone.provider.requests.length);
});

it("answers the agent when its runs cannot be stored, and says so once", async () => {
  const whetstone = await start((_, out) => out.end(ANSWER));
  const said = vi.spyOn(console, "error").mockImplementation(() => {});
  onTestFinished(() => said.mockRestore());
  await sql`alter table events rename to moved`.execute(await databaseOf(whetstone));
  for (const _ of [1, 2]) expect(await (await send(whetstone.url)).body.text()).toBe(ANSWER);
  await whetstone.session.close();
  const lines = said.mock.calls.flat().filter((line) => /could not record/.test(line));
  expect(lines).toEqual([expect.stringContaining("The run could not be stored")]);
});

it("sends no request to a model that it cannot read, if a middleware must see them all", async () => {
  const provider = await startHttpServer((_, out) => out.end(ANSWER));
  onTestFinished(provider.close);
  const onUnreadRequest = vi.fn();
  const { url, post } = await openRecorder(provider.origin, {
    middlewares: () => ({ onUnreadRequest }),
  });
  const headers = { "content-encoding": "zstd" };
  await fetch(`${url}/responses`, { method: "POST", headers, body: "(not plain)" });
  for (const path of ["/interactions", "/threads/t/runs", "/embeddings"]) await post(path, {});
  expect(onUnreadRequest).toHaveBeenCalledTimes(3);
  expect(provider.requests.map((sent) => sent.url)).toEqual(["/embeddings"]);
});

it("stores only what is new in each step of a conversation", async () => {
  const whetstone = await start((_, out) => out.end(ANSWER));
  const messages: object[] = [];
  for (let step = 0; step < 100; step++) {
    messages.push({ role: "user", content: `${step} ${"long ".repeat(1000)}` });
    await (await send(whetstone.url, { model: "m", messages })).body.text();
    messages.push({ role: "assistant", content: step % 2 ? "Hello" : "Not what was said" });
  }
  await whetstone.session.close();
  const stored = sql<{ bytes: number }>`select (select sum(length(body)) from blobs) +
    (select sum(length(body) + length(coalesce(bulk, ''))) from events) as bytes`;
  const { rows } = await stored.execute(await databaseOf(whetstone));
  expect(Number(rows[0].bytes)).toBeLessThan(4 * JSON.stringify(messages).length);
});

it("reaches nothing outside its base URL, and completes Anthropic's for the AI SDK", () => {
  const base = new URL("http://127.0.0.1:1/v1?version=2");
  expect(upstreamUrl(base, "/models?a=1")?.href).toBe("http://127.0.0.1:1/v1/models?version=2&a=1");
  for (const rest of ["/../admin", "/%2e%2e/admin"])
    expect(upstreamUrl(base, rest)).toBeUndefined();
  for (const rest of ["/messages", "/v1/messages"]) {
    expect(upstreamUrl(new URL("https://api.anthropic.com"), rest)?.pathname).toBe("/v1/messages");
  }
});

it("on a team's server, needs the address's own token and obeys the outbound rules", async () => {
  const [allowed, refused] = [await startHttpServer(), await startHttpServer()];
  const env = { WHETSTONE_ACCESS_TOKEN: KEY, WHETSTONE_PRIVATE_HOSTS: `127.0.0.1:${allowed.port}` };
  const server = await serve(env);
  for (const { close } of [allowed, refused, server]) onTestFinished(close);
  async function create(path: string, body: object) {
    const headers = { authorization: `Bearer ${KEY}`, "content-type": "application/json" };
    return (
      await fetch(server.url + path, { method: "POST", headers, body: JSON.stringify(body) })
    ).json();
  }
  const { id } = await create("/api/projects", newProject({ name: "Agent" }));
  async function statusThrough({ origin: upstream }: { origin: string }) {
    const { path } = await create(`/api/projects/${id}/recorder-addresses`, { upstream });
    return (await send(server.url + path)).statusCode;
  }
  expect(await statusThrough(allowed)).toBe(200);
  expect(await statusThrough(refused)).toBe(502);
  expect((await send(`${server.url}/record/${KEY}/v1`)).statusCode).toBe(404);
  expect([allowed.requests.length, refused.requests.length]).toEqual([1, 0]);
});
