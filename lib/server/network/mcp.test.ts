import { spawn } from "node:child_process";
import { readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { withServersOff } from "@/lib/domain/mcp-servers";
import { python } from "@/test-support/exported-agent";
import { startHttpServer } from "@/test-support/http-server";
import {
  everything,
  filesystem,
  isRunning,
  PYTHON_SERVER,
  startScriptedServer,
  unruly,
} from "@/test-support/mcp/servers";
import { callNamedTool, connectServers, withProject } from "@/test-support/real-tools";
import { tempFolder } from "@/test-support/temp-folder";
import { openShop, openWhetstone } from "@/test-support/whetstone";

vi.setConfig({ testTimeout: 90_000 });

async function open(servers, trusted = false) {
  const whetstone = await openWhetstone();
  const sources = await connectServers(whetstone, servers, trusted);
  return { whetstone, sources, ...(await withProject(whetstone, { sources })) };
}

/** Starts a real server on a free port, and waits until it answers. */
async function listen(start) {
  const { port, origin, close } = await startHttpServer();
  close();
  const child = start(`${port}`);
  onTestFinished(() => void child.kill("SIGKILL"));
  await vi.waitFor(() => fetch(origin), { timeout: 60_000, interval: 200 });
  return `${origin}/mcp`;
}

test("the filesystem server writes and reads, under an edited name, and its hints count once trusted", async () => {
  const folder = realpathSync(tempFolder());
  const path = join(folder, "note.txt");
  const { whetstone, sources, analysis, call } = await open({ files: filesystem(folder) });
  expect(analysis.problems).toEqual([]);
  expect(analysis.tools.filter(({ settings }) => settings.effect)).toEqual([]);
  expect(await call("write_file", { path, content: "Hello" })).toMatchObject({ ok: true });
  expect(readFileSync(path, "utf8")).toBe("Hello");
  const missing = await call("read_text_file", { path: join(folder, "none") });
  expect(missing.error.message).toMatch(/ENOENT/);

  const edits = [
    { kind: "rename", toolId: "read_text_file", name: "open_note", was: "read_text_file" },
  ];
  const trusted = await withProject(whetstone, {
    sources: sources.map((source) => ({ ...source, server: { ...source.server, trusted: true } })),
    variants: [{ id: "draft", name: "Draft", edits }],
  });
  expect(trusted.analysis.edited.find(({ name }) => name === "open_note").settings.effect).toBe(
    "read",
  );
  expect((await trusted.call("read_text_file", { path })).value).toEqual({ content: "Hello" });
});

test.each(["stdio", "HTTP"])("the everything server runs over %s", async (transport) => {
  const overHttp = (PORT) =>
    spawn(everything.command, [...everything.args, "streamableHttp"], {
      env: { PORT },
      stdio: "ignore",
    });
  const server = transport === "HTTP" ? { url: await listen(overHttp) } : everything;
  const { analysis, call } = await open({ server });
  expect(analysis.problems).toEqual([]);
  expect(await call("echo", { message: "hi" })).toEqual({ ok: true, value: "Echo: hi" });
  const weather = await call("get-structured-content", { location: "Chicago" });
  expect(weather.value.temperature).toBeTypeOf("number");
  const image = await call("get-tiny-image");
  expect(JSON.stringify(image.value)).toMatch(/"omitted":"\d+ bytes"/);
});

test.skipIf(!python).each(["stdio", "HTTP"])(
  "a Python SDK server runs over %s",
  async (transport) => {
    const overHttp = (port) => spawn(python, [PYTHON_SERVER, port], { stdio: "ignore" });
    const server =
      transport === "HTTP"
        ? { url: await listen(overHttp) }
        : { command: python, args: [PYTHON_SERVER] };
    const { analysis, call } = await open({ server }, true);
    expect(analysis.tools).toMatchObject([{ name: "divide", settings: { effect: "read" } }]);
    expect((await call("divide", { a: 9, b: 2 })).value).toEqual({ result: 4.5 });
    expect((await call("divide", { a: 9, b: 0 })).error.message).toMatch(/Nothing divides by zero/);
  },
);

describe.each(["new", "old"])("a server of the %s revision", (era) => {
  const tool = (name, inputSchema = { type: "object" }) => ({ name, inputSchema });
  async function scripted(resultOf) {
    const server = await startScriptedServer(era, resultOf);
    onTestFinished(server.close);
    const headers = { Authorization: "Bearer scripted-token" };
    return { server, ...(await open({ one: { url: `${server.origin}/mcp`, headers } })) };
  }

  test("is left alone by a rerun's baseline once it is turned off", async () => {
    const { whetstone, project, projectId, server } = await scripted((method) =>
      method === "tools/list"
        ? { tools: [{ ...tool("tide"), description: "Get the tide." }] }
        : { content: [{ type: "text", text: "High" }] },
    );
    const cases = [{ id: "c", prompt: "Get the tide", expect: [{ tool: "tide" }] }];
    const reading = { ...project, cases, toolSettings: { tide: { effect: "read" } } };
    async function callsInRerun(revision, changed) {
      await whetstone.projects.save(projectId, revision, changed);
      const before = server.requests.length;
      const { experimentId } = await whetstone.api.experiments.rerun({
        projectId,
        against: "previous",
      });
      expect((await whetstone.api.experiments.finished({ id: experimentId })).status).toBe(
        "completed",
      );
      return server.requests.slice(before).some(({ body }) => body.includes("tools/call"));
    }
    expect(await callsInRerun(1, reading)).toBe(true);
    const sources = withServersOff(project.sources);
    expect(await callsInRerun(2, { ...reading, sources, system: "Be brief." })).toBe(false);
  });

  test("is read to its last page, past an empty cursor and a bad tool", async () => {
    const pages = {
      undefined: { tools: [tool("a")], nextCursor: "p2" },
      p2: { tools: [tool("bad", {})], nextCursor: "" },
      "": { tools: [{ ...tool("c"), whetstone: { effect: "read" } }], nextCursor: null },
    };
    const { analysis, server } = await scripted((_, { cursor }) => pages[cursor]);
    expect(analysis.tools.map(({ name, settings }) => [name, settings.effect])).toEqual([
      ["a", undefined],
      ["c", undefined],
    ]);
    expect(analysis.problems).toMatchObject([
      { tool: "bad", message: expect.stringMatching(/empty/) },
    ]);
    expect(server.requests.at(-1).headers).toMatchObject({
      authorization: "Bearer scripted-token",
      "mcp-protocol-version": era === "new" ? "2026-07-28" : "2025-06-18",
    });
  });

  test("loses the tools with a bad `x-mcp-header`, if its revision has that mark", async () => {
    const marked = (header, type = "string") => ({ type, "x-mcp-header": header });
    const tools = Object.entries({
      good: {
        a: marked("Region"),
        "x-mcp-header": { type: "object", properties: { b: marked("B") } },
      },
      spaced: { a: marked("My Region") },
      twice: { a: marked("Region"), b: marked("region") },
      fraction: { a: marked("Size", "number") },
      listed: { a: { type: "array", items: marked("Item") } },
    }).map(([name, properties]) => tool(name, { type: "object", properties }));
    const { whetstone, sources, analysis } = await scripted(() => ({ tools }));
    const { warnings } = await whetstone.api.connections.listTools(sources[0].server.address);
    expect([analysis.tools.length, warnings.length]).toEqual(era === "new" ? [1, 4] : [5, 0]);
    if (era === "new") expect(warnings[0]).toMatch(/`spaced` is left out.*"My Region"/);
  });

  test("whose cursor never advances is read once, with a warning", async () => {
    const { whetstone, sources, analysis } = await scripted(() => ({
      tools: [tool("a")],
      nextCursor: "p2",
    }));
    expect(analysis.tools).toHaveLength(1);
    const { warnings } = await whetstone.api.connections.listTools(sources[0].server.address);
    expect(warnings.join()).toMatch(/same page cursor/);
  });

  test("loses neither a structured result nor an error", async () => {
    const { call } = await scripted((method, params) =>
      method === "tools/list" ? { tools: [tool("a")] } : params.arguments,
    );
    const result = { content: [], structuredContent: { m: 4.2 } };
    const content = [{ type: "text", text: "No such metric" }];
    expect(await call("a", result)).toEqual({ ok: true, value: { m: 4.2 } });
    expect((await call("a", { ...result, isError: true })).error.message).toBe('{"m":4.2}');
    expect((await call("a", { ...result, content, isError: true })).error.message).toBe(
      'No such metric\n{"m":4.2}',
    );
    expect((await call("a", { busy: true })).error).toMatchObject({
      status: 429,
      retryAfterMs: 7000,
    });
  });
});

test("a server that dies fails its call, is not called again, and is started afresh", async () => {
  const shop = await openShop(callNamedTool);
  const sources = [...shop.project.sources, ...(await connectServers(shop, { unruly }))];
  await shop.projects.save(shop.projectId, 1, { ...shop.project, sources });
  const { status, calls, events } = await shop.ask("die");
  expect([status, calls]).toMatchObject(["completed", [{ outcome: "tool-error", attempts: 1 }]]);
  expect(JSON.stringify(events)).toMatch(/exited with status 3. Out of luck/);
  expect((await shop.ask("count_visit")).calls[0].outcome).toBe("ok");
  expect((await shop.ask("pid")).calls[0].outcome).toBe("ok");
});

test.each(["turned off", "shut down"])("no process is left once it is %s", async (how) => {
  const { whetstone, sources, call } = await open({ unruly });
  const pid = Number((await call("pid")).value);
  expect(isRunning(pid)).toBe(true);
  await (how === "shut down"
    ? whetstone.close()
    : whetstone.api.connections.disconnect(sources[0].server.address));
  await vi.waitFor(() => expect(isRunning(pid)).toBe(false));
});

test("what cannot connect says why", async () => {
  const whetstone = await openWhetstone();
  const attempt = (server) => connectServers(whetstone, { server });
  await expect(attempt({ command: "no-such-program" })).rejects.toThrow(
    /no command `no-such-program`/,
  );
  await expect(attempt({ ...unruly, env: { A: `\${env:UNSET}` } })).rejects.toThrow(
    /secret `UNSET` is not set/,
  );
  await expect(attempt({ args: [] })).rejects.toThrow(/`server` needs a `command` or a `url`/);
  const locked = await startHttpServer((_, response) => response.writeHead(401).end("Sign in"));
  await expect(attempt({ url: locked.origin })).rejects.toThrow(/401/);
  locked.close();
  await expect(attempt({ url: locked.origin })).rejects.toThrow(/ECONNRE/);
});
