import { expect, test } from "@playwright/test";
import OpenAI from "openai";
import { Agent, fetch } from "undici";
import { freePort, startHttpServer } from "../test-support/http-server";
import { hasPostgres, startPostgres } from "../test-support/postgres";
import { serve } from "../test-support/serve";
import { hasNginx, startTlsProxy } from "../test-support/tls-proxy";
import { expectStatus, lastTurn } from "./conversation";
import { button } from "./main-path";

test.skip(!hasNginx || !hasPostgres, "nginx or PostgreSQL is not installed.");
test.use({ ignoreHTTPSErrors: true });

const TOKEN = "the team's long token";
const chunk = (delta, finish_reason = null) =>
  `data: ${JSON.stringify({ object: "chat.completion.chunk", choices: [{ index: 0, delta, finish_reason }] })}\n\n`;

const started = [];
test.afterEach(async () => {
  for (const each of started.splice(0).reverse()) await each.close();
});

test("behind nginx and on PostgreSQL, sign-in works, and a recorded reply streams to the agent and the page", async ({
  page,
  context,
}) => {
  // The reply ends only when the test says so, so nothing that waits for its end can pass.
  let endReply = () => {};
  const provider = await startHttpServer((_, response) => {
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.write(chunk({ role: "assistant", content: "It has shipped" }));
    endReply = () => response.end(`${chunk({}, "stop")}data: [DONE]\n\n`);
  });
  const postgres = await startPostgres();
  started.push(provider, postgres);
  const port = await freePort();
  const origin = `https://localhost:${port}`;
  const server = await serve({
    DATABASE_URL: postgres.url,
    WHETSTONE_ACCESS_TOKEN: TOKEN,
    WHETSTONE_SECRET_KEY: "the team's secret",
    WHETSTONE_PUBLIC_URL: origin,
    WHETSTONE_PRIVATE_HOSTS: new URL(provider.origin).host,
  });
  const proxy = startTlsProxy(port, server.url);
  started.push(server, proxy);

  await expect(() => page.goto(origin, { waitUntil: "networkidle" })).toPass();
  await page.getByLabel("Access token").fill(TOKEN);
  await button(page, "Sign in").click();
  await button(page, "A running agent").click();
  expect(await context.cookies()).toMatchObject([{ secure: true, httpOnly: true }]);
  await page.getByLabel("The base URL that it uses now").fill(`${provider.origin}/v1`);
  await button(page, "Get a base URL").click();
  const setting = await page.getByRole("figure", { name: "Base URL to set" }).innerText();
  const baseURL = setting.trim().replace("OPENAI_BASE_URL=", "");
  expect(new URL(baseURL).origin).toBe(origin);

  const dispatcher = new Agent({ connect: { ca: proxy.certificate } });
  const agent = new OpenAI({ baseURL, apiKey: "key", fetch, fetchOptions: { dispatcher } });
  const reply = await agent.chat.completions.create({
    model: "mock-small",
    stream: true,
    messages: [{ role: "user", content: "Where is order 7?" }],
    // Past nginx's default limit on a request.
    metadata: { padding: "x".repeat(2 ** 21) },
  });
  const { value } = await reply[Symbol.asyncIterator]().next();
  expect(value.choices[0].delta.content).toBe("It has shipped");
  await page.getByRole("link", { name: "Open the run" }).click();
  await expect(lastTurn(page)).toContainText("It has shipped");
  endReply();
  await expectStatus(page, "Completed");
});
