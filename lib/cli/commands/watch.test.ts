import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { command } from "@/test-support/command";
import { startHttpServer } from "@/test-support/http-server";
import { startMockProvider } from "@/test-support/mock-provider";
import { startProxy } from "@/test-support/proxy";
import { BINARY, launch } from "@/test-support/serve";
import { tempFolder } from "@/test-support/temp-folder";
import { openWhetstone } from "@/test-support/whetstone";

const ASK = `const body = { model: "m", stream: true, messages: [{ role: "user", content: "Hi" }],
  tools: ["find", "pay"].map((name) => ({ type: "function", function: { name, parameters: { type: "object", properties: {} } } })) };
fetch(process.env.OPENAI_API_BASE + "/chat/completions", { method: "POST", body: JSON.stringify(body) })
  .then((reply) => reply.text().then(() => console.log(reply.status)))`;
const node = (code: string): string[] => ["--", process.execPath, "-e", code];

it("records into one project for the folder, even if its port is taken", async () => {
  const [provider, taken] = [
    await startMockProvider(() => ({ text: "Hello" })),
    await startHttpServer(),
  ];
  for (const { close } of [provider, taken]) onTestFinished(close);
  const [folder, WHETSTONE_DATA_DIR] = [tempFolder(), tempFolder()];
  writeFileSync(join(folder, ".env"), `OPENAI_BASE_URL=${provider.url}\n`);
  const find = { name: "find", description: "From the file.", parameters: { type: "object" } };
  writeFileSync(join(folder, "tools.json"), JSON.stringify([find]));
  // These two belong to the agent.
  const env = { WHETSTONE_DATA_DIR, DATABASE_URL: "not a database", HOST: "0.0.0.0" };
  for (const tools of [[], ["tools.json"]]) {
    const ended = await command(
      ["watch", ...tools, "--port", `${taken.port}`, ...node(ASK)],
      env,
      folder,
    );
    expect(ended).toMatchObject({ status: 0, stdout: "200\n" });
    expect(ended.stderr).toMatch(/http:\/\/127\.0\.0\.1:\d+\/p\//);
  }

  const { api } = await openWhetstone({ WHETSTONE_DATA_DIR, DATABASE_URL: "" });
  const [{ id }] = await api.projects.list();
  expect((await api.runs.list({ projectId: id })).runs).toHaveLength(2);
  const { tools } = await api.tools.analyze((await api.projects.get({ id })).project);
  expect(tools).toMatchObject([{ description: "From the file." }, { name: "pay" }]);
});

it("reaches the provider through the proxy that the agent would have used", async () => {
  const provider = await startMockProvider([{ text: "Hello" }]);
  const proxy = await startProxy(provider.url);
  onTestFinished(provider.close);
  const env = {
    WHETSTONE_DATA_DIR: tempFolder(),
    HTTP_PROXY: proxy.address,
    OPENAI_BASE_URL: "http://provider.invalid/v1",
  };
  expect(await command(["watch", "--port", "0", ...node(ASK)], env)).toMatchObject({
    stdout: "200\n",
  });
});

it("leaves standard input, standard output and the exit status to the command", () => {
  const words = [
    BINARY,
    "watch",
    "--port",
    "0",
    ...node("process.stdin.pipe(process.stdout); process.exitCode = 7"),
  ];
  const env = { WHETSTONE_DATA_DIR: tempFolder() };
  const ended = spawnSync(process.execPath, words, { env, input: "typed", encoding: "utf8" });
  expect(ended).toMatchObject({ status: 7, stdout: "typed" });
});

it("passes a signal on to the command", async () => {
  const agent =
    'process.on("SIGTERM", () => process.exit(9)); console.log("started"); setInterval(() => {}, 1000)';
  const watching = await launch([BINARY, "watch", "--port", "0", ...node(agent)], {}, /(started)/);
  onTestFinished(watching.close);
  expect(await watching.kill("SIGTERM")).toBe(9);
});

it("says what is wrong with the command", async () => {
  const env = { WHETSTONE_DATA_DIR: tempFolder() };
  expect(await command(["watch", "python", "agent.py"], env)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("after --"),
  });
  expect(await command(["watch", "--port", "0", "--", "no-such-agent"], env)).toMatchObject({
    status: 127,
    stderr: expect.stringContaining("no-such-agent: command not found"),
  });
});
