import { execFile } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { isRunning, unruly } from "@/test-support/mcp/servers";
import { startMockProvider } from "@/test-support/mock-provider";
import { notesApi } from "@/test-support/notes-api";
import { serveForTest } from "@/test-support/real-tools";
import { BINARY } from "@/test-support/serve";
import { tempFolder } from "@/test-support/temp-folder";

vi.setConfig({ testTimeout: 60_000 });

function whetstone(command, text, flags, env = {}) {
  const path = join(tempFolder(), "tools");
  writeFileSync(path, text);
  return new Promise((resolve) =>
    execFile(
      process.execPath,
      [BINARY, command, path, ...flags, "--json"],
      { env },
      (error, stdout) => resolve({ code: error?.code ?? 0, ...JSON.parse(stdout || "{}") }),
    ),
  );
}

/** Flags for a model that makes these calls, and answers with their results. */
async function calling(...calls) {
  const provider = await startMockProvider(({ results }) =>
    results.length > 0 ? { text: JSON.stringify(results) } : { calls },
  );
  onTestFinished(provider.close);
  return ["--prompt", "Go", "--model", "compatible:m", "--base-url", provider.url];
}

test("naming an mcpServers file starts its servers, which get only their own variables and end with the command", async () => {
  const env = { TOKEN: "literal-secret-1", OTHER: `\${FROM_SHELL}` };
  const mcpServers = { one: { ...unruly, env }, off: { command: "none", disabled: true } };
  const flags = await calling({ name: "pid", arguments: {} }, { name: "token", arguments: {} });
  const shell = { FROM_SHELL: "named-secret-2", UNRELATED: "kept-back" };
  const { code, calls, answer } = await whetstone(
    "run",
    JSON.stringify({ mcpServers }),
    flags,
    shell,
  );
  expect([code, calls]).toMatchObject([0, [{ outcome: "ok" }, { outcome: "ok" }]]);
  expect(answer).toMatch(/TOKEN\W+•{16}.*OTHER\W+•{14}/);
  expect(answer).not.toMatch(/secret-\d|kept-back/);
  const pid = Number(answer.match(/"(\d+)"/)[1]);
  await vi.waitFor(() => expect(isRunning(pid)).toBe(false));
});

test("a server ends with a command that is interrupted", async () => {
  const folder = tempFolder();
  const [path, pidFile] = [join(folder, "mcp.json"), join(folder, "pid")];
  const script =
    "fs.writeFileSync(process.argv[1], String(process.pid)); setInterval(() => {}, 1e3)";
  const silent = { command: process.execPath, args: ["-e", script, pidFile] };
  writeFileSync(path, JSON.stringify({ mcpServers: { silent } }));
  const child = execFile(process.execPath, [BINARY, "lint", path]);
  const pid = await vi.waitUntil(
    () => existsSync(pidFile) && Number(readFileSync(pidFile, "utf8")),
    30_000,
  );
  child.kill("SIGINT");
  await vi.waitFor(() => expect(isRunning(pid)).toBe(false), 10_000);
});

test("one server that does not start hides no other", async () => {
  const text = JSON.stringify({ mcpServers: { broken: { command: "no-such-program" }, unruly } });
  const { code, tools, problems } = await whetstone("convert", text, ["--target", "mcp"]);
  expect([code, tools.length]).toEqual([1, 3]);
  expect(problems[0].message).toMatch(/`broken`.*no command/);
});

test("an OpenAPI document's tools are mocks until their host is allowed, and get only the secrets named", async () => {
  const { origin, requests } = await serveForTest();
  const flags = await calling({ name: "put_notes_id", arguments: { id: "1", text: "Hi" } });
  const run = (...more) =>
    whetstone("run", notesApi(origin), [...flags, ...more], { API_KEY: "k" });
  expect((await run()).calls[0].outcome).toBe("ok");
  expect((await run("--allow-host", origin)).answer).toMatch(/--secret API_KEY=/);
  expect(requests).toEqual([]);
  await run("--allow-host", origin, "--secret", `API_KEY=${origin}`);
  expect(requests).toMatchObject([{ headers: { "x-key": "k" } }]);
});
