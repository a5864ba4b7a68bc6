import { expect, test } from "vitest";
import { looksLikeServers } from "@/lib/domain/document-kinds";
import { mapAddress } from "@/lib/domain/mcp-servers";
import { withSecrets } from "@/lib/domain/secret-references";
import { unruly } from "@/test-support/mcp/servers";
import { connectServers } from "@/test-support/real-tools";
import { openWhetstone } from "@/test-support/whetstone";
import { moveHandlerSecrets, moveModelSecrets, moveServerSecrets } from "./move-secrets";

const S = "Canary7731xyz";

test.each([
  { url: "https://a.example/mcp", headers: { Authorization: `Bearer ${S}`, "X-Team": S } },
  { url: `https://a.example/mcp?api_key=${S}&v=2`, headers: {} },
  { command: "x", args: [], env: { ANYTHING: S, HOOK: `https://a.example/${S}${S}` } },
  { command: "x", args: ["--token", S, `--api-key=${S}`, `postgres://me:${S}@db/shop`], env: {} },
  {
    command: "x",
    args: ["--header", `Authorization: Bearer ${S}`, "-e", `MY_TOKEN=${S}`],
    env: {},
  },
  { url: `https://a.example/s/${S}/mcp?team=shop`, headers: { "X-Auth": "tulips" } },
  { url: "https://a.example/mcp/7731e400-e29b-41d4-a716-446655440000", headers: {} },
  { command: "docker", args: ["run", "-e", "DD_APP_KEY=tulips", `--env=OTHER=${S}`], env: {} },
  { command: "x", args: ["--header", "X-Auth: tulips", "-H", "Cookie:a=tulips; b=2"], env: {} },
  { command: "x", args: ["--password", "tulips", "--db-pass=tulips", "-ptulips"], env: {} },
  { command: "x", args: ["-u", "me:tulips", "-p", "tulips", "redis://:a@tulips@db"], env: {} },
  { command: "sh", args: ["-c", "API_TOKEN=tulips ./serve", '{"apiKey":"tulips"}'], env: {} },
  { command: "x", args: [`https://a.example/${S}/sse`], env: { PASSWORD_ADMIN: "tulips" } },
  { command: "x", args: ["-a", "tulips9"], env: { SENTRY_DSN: "https://tulips@a.example/1" } },
])("secrets leave %j, and filling them in gives it back", (given) => {
  const { address, secrets } = moveServerSecrets(given, "one", []);
  expect(JSON.stringify(address)).not.toMatch(/7731|tulips/);
  expect(moveServerSecrets(address, "one", [])).toEqual({ address, secrets: [] });
  const secretOf = (name) => secrets.find((each) => each.name === name).value;
  expect(mapAddress(address, (text) => withSecrets(text, secretOf))).toEqual(given);
});

test("what is plainly no secret stays in sight", () => {
  const env = {
    DEBUG: "true",
    ROOT: "/home/me/notes",
    API: "https://a.example/v1",
    KEY_FILE: "./key.pem",
    AWS_REGION: "us-east-1",
    DB_NAME: "SalesData",
    TENANT_ID: "550e8400-e29b-41d4-a716-446655440000",
    GREETING: "Good morning, Sales2024",
    MAX_TOKENS: "100000000",
    AUTH_MODE: "oauth",
    DATABASE_URL: "postgres://db.example:5432/SalesData",
  };
  const args =
    "-y -p pkg @scope/server-name@1.2.3 -p8080:80 -e API_KEY -e TZ=Europe/Paris --no-auth mcp/time --port 8080".split(
      " ",
    );
  const given = { command: "npx", args, env };
  expect(moveServerSecrets(given, "one", [])).toEqual({ address: given, secrets: [] });
});

test.each([
  ["https://a.example/deployments/gpt-4o-2024-08-06?api-version=2024-10-21", undefined],
  ["me:pw@a.example/v1/", `https://\${MODEL_LOGIN}@a.example/v1`],
  ["https://me:p/w#x@a.example/v1", `https://\${MODEL_LOGIN}@a.example/v1`],
  [
    "https://a.example/my-secret-path/v1?t=ab12cd34",
    `https://a.example/\${MODEL_PATH_TOKEN}/v1?t=\${MODEL_T}`,
  ],
])("the base URL %s is saved as %s", (baseUrl, saved = baseUrl) => {
  const { model } = moveModelSecrets({ provider: "compatible", id: "m", baseUrl }, []);
  expect(model.baseUrl).toBe(saved);
  expect(moveModelSecrets(model, [])).toEqual({ model, secrets: [] });
});

test("keys typed into an HTTP handler leave it, and its arguments stay", () => {
  const { handler, secrets } = moveHandlerSecrets(
    {
      url: `https://a.example/{id}?key=${S}&page_token={token}`,
      headers: { Authorization: `Bearer ${S}`, "Idempotency-Key": "{id}" },
      body: { api_key: S, token: "{a_long_argument}" },
    },
    [],
  );
  expect(JSON.stringify(handler)).not.toContain(S);
  expect(JSON.stringify(handler).match(/(?<!\$)\{\w+\}/g)).toHaveLength(4);
  expect(secrets.map(({ value }) => value)).toEqual([S, S, S]);
});

test.each([
  [true, '\uFEFF{\r\n "theme": "dark", "mcpServers": { "a": { "command": "x" } } }'],
  [
    true,
    '// Editor settings\n{ "servers": { "a": { "type": "http", "url": "https://a.example" } } }',
  ],
  [true, '```json\n{ "mcpServers": { "a": { "command": "x", }, } }\n```'],
  [true, "mcpServers:\n  a:\n    command: x\n"],
  [false, '{ "title": "deploy", "properties": { "servers": { "default": { "url": "a" } } } }'],
])("it is %s that %j lists a server", async (expected, text) => {
  expect(looksLikeServers(text)).toBe(expected);
  const { api } = await openWhetstone();
  expect(await api.connections.readServers({ path: "pasted", text }).catch(() => [])).toHaveLength(
    Number(expected),
  );
});

test("a second paste with another value replaces no secret", async () => {
  const { api } = await openWhetstone();
  const paste = async (TOKEN) => {
    const text = `"mcpServers": { "a": { "command": "x", "env": { "TOKEN": "${TOKEN}" } }, },`;
    return (await api.connections.readServers({ path: "pasted", text }))[0];
  };
  expect(await paste("first")).toMatchObject({
    on: false,
    address: { env: { TOKEN: `\${TOKEN}` } },
  });
  expect((await paste("second")).address.env.TOKEN).toBe(`\${TOKEN_2}`);
  expect((await paste("first")).address.env.TOKEN).toBe(`\${TOKEN}`);
});

test("a command with other variables does not get a stored secret", async () => {
  const whetstone = await openWhetstone();
  const [{ server }] = await connectServers(whetstone, { a: { ...unruly, env: { TOKEN: S } } });
  const env = { ...server.address.env, API_URL: "https://other.example" };
  await expect(whetstone.api.connections.listTools({ ...server.address, env })).rejects.toThrow(
    /`TOKEN` is not set/,
  );
});
