import { describe, expect, test, vi } from "vitest";
import { HARDENED } from "@/lib/domain/guard-presets";
import { withServersOff } from "@/lib/domain/mcp-servers";
import { withHost } from "@/lib/domain/origins";
import { isRunning, unruly } from "@/test-support/mcp/servers";
import { callNamedTool, connectServers, serveForTest } from "@/test-support/real-tools";
import { openShop, SHOP, shopSources } from "@/test-support/whetstone";

vi.setConfig({ testTimeout: 60_000 });

const isWaiting = ({ type }) => type === "call-wait";
const endOfCall = (events) => events.find(({ type }) => type === "call-end");

async function change({ projects, projectId }, changed) {
  const { project, revision } = await projects.get(projectId);
  await projects.save(projectId, revision, await changed(project));
}

/** An MCP server whose one tool, `send`, never answers. */
function serveMcp(onCall) {
  return serveForTest(({ body }, response) => {
    const { id, method } = JSON.parse(body);
    if (method === "tools/call") return onCall();
    const result = {
      initialize: {
        protocolVersion: "2025-06-18",
        capabilities: { tools: {} },
        serverInfo: { name: "mail", version: "1" },
      },
      "tools/list": { tools: [{ name: "send", inputSchema: { type: "object" } }] },
    }[method];
    if (!result) return response.writeHead(id === undefined ? 202 : 400).end();
    response.writeHead(200, { "content-type": "application/json" });
    response.end(JSON.stringify({ jsonrpc: "2.0", id, result }));
  });
}

/** A project whose tool `send` reaches a server that takes the request and does not answer. */
async function openMail(kind, { guards, settings } = {}) {
  const arrived = vi.fn();
  const api = await (kind === "MCP" ? serveMcp : serveForTest)(arrived);
  const shop = await openShop(callNamedTool, { guards: { ...HARDENED, ...guards } });
  const code = `${SHOP}export const send = tool({ description: "Sends", inputSchema: z.object({}),
    execute: async () => (await fetch("${api.origin}", { method: "POST" })).text() });`;
  const handler = kind === "HTTP" && { kind: "http", method: "POST", url: api.origin, headers: {} };
  await change(shop, async (project) => ({
    ...withHost(project, api.origin, true),
    sources:
      kind === "MCP"
        ? await connectServers(shop, { mail: { url: api.origin } })
        : shopSources(code),
    toolSettings: { send: { ...(handler && { handler }), ...settings } },
  }));

  async function stopDuringWrite() {
    const runId = await shop.start("send");
    await vi.waitFor(() => expect(arrived).toHaveBeenCalled(), { timeout: 30_000 });
    await shop.runs.stop(runId);
    return runId;
  }
  const tryAgain = async (repeats) =>
    (await shop.runs.start({ projectId: shop.projectId, prompt: "send", repeats })).runId;
  return { ...shop, api, arrived, stopDuringWrite, tryAgain };
}

describe.each(["HTTP", "MCP", "fetch"])("a write by %s", (kind) => {
  test("that is stopped may have taken effect, and the model is told", async () => {
    const mail = await openMail(kind);
    const runId = await mail.stopDuringWrite();
    expect(endOfCall(await mail.watch(runId)).mayHaveTakenEffect).toBe(true);
    await mail.ask(undefined, runId);
    expect(mail.provider.requests.at(-1).results[0]).toContain("may have taken effect");
  });

  test("that times out is asked about before it is repeated", async () => {
    const mail = await openMail(kind, { settings: { timeoutMs: 300 } });
    const { runId, calls } = await mail.ask("send");
    expect(calls).toMatchObject([{ outcome: "timeout", mayHaveTakenEffect: true }]);
    const events = await mail.watch(await mail.tryAgain(runId), isWaiting);
    expect(events.find(isWaiting).on).toBe("approval");
  });

  test("is not sent if its host or server was turned off while it waited", async () => {
    const mail = await openMail(kind, { settings: { needsApproval: true } });
    const runId = await mail.start("send");
    const { callId } = (await mail.watch(runId, isWaiting)).find(isWaiting);
    await change(mail, (project) => ({
      ...withHost(project, mail.api.origin, false),
      sources: withServersOff(project.sources),
    }));
    await mail.runs.approve(runId, callId, true);
    const { result } = endOfCall(await mail.watch(runId));
    expect(result.message).toContain("turned off");
    expect(result.message).not.toContain("may have taken effect");
    expect(mail.arrived).not.toHaveBeenCalled();
  });
});

test("a write that the run's time limit cuts short may have taken effect", async () => {
  const mail = await openMail("HTTP", { guards: { limits: { ...HARDENED.limits, runMs: 3_000 } } });
  expect((await mail.ask("send")).calls).toMatchObject([
    { outcome: "over-limit", mayHaveTakenEffect: true },
  ]);
});

test("trying again keeps asking until the write is allowed, and a call that waited did not run", async () => {
  const mail = await openMail("HTTP");
  const second = await mail.tryAgain(await mail.stopDuringWrite());
  await mail.watch(second, isWaiting);
  await mail.runs.stop(second);
  const waited = endOfCall(await mail.watch(second));
  expect(waited.result.message).toContain("It did not run.");
  expect(waited.mayHaveTakenEffect).toBeUndefined();

  const third = await mail.tryAgain(second);
  const { callId } = (await mail.watch(third, isWaiting)).find(isWaiting);
  expect(mail.arrived).toHaveBeenCalledTimes(1);
  await mail.runs.approve(third, callId, true);
  await vi.waitFor(() => expect(mail.arrived).toHaveBeenCalledTimes(2), { timeout: 30_000 });
});

test("a server's command does not start again once it is off", async () => {
  const shop = await openShop(({ results }) =>
    results.length < 2 ? { calls: [{ name: results.length ? "token" : "pid" }] } : { text: "Done" },
  );
  const sources = await connectServers(shop, { unruly });
  const toolSettings = { token: { needsApproval: true } };
  await change(shop, (project) => ({ ...project, sources, toolSettings }));
  const runId = await shop.start("Go");
  const events = await shop.watch(runId, isWaiting);
  await change(shop, (project) => ({ ...project, sources: withServersOff(sources) }));
  await shop.api.connections.disconnect(sources[0].server.address);
  await vi.waitFor(() => expect(isRunning(Number(endOfCall(events).result))).toBe(false), 20_000);

  await shop.runs.approve(runId, events.find(isWaiting).callId, true);
  const last = (await shop.watch(runId)).findLast(({ type }) => type === "call-end");
  expect(last).toMatchObject({ outcome: "tool-error", error: { code: "FORBIDDEN" } });
});

test("an experiment stops when its host is turned off, and fails no case for that", async () => {
  const api = await serveForTest(async (_, response) => {
    await change(shop, (project) => withHost(project, api.origin, false));
    response.end("Sent");
  });
  const shop = await openShop(callNamedTool, {
    hosts: [{ origin: api.origin, on: true }],
    toolSettings: {
      count_visit: { handler: { kind: "http", method: "POST", url: api.origin, headers: {} } },
    },
    cases: ["a", "b", "c"].map((id) => ({
      id,
      prompt: "count_visit",
      expect: [{ tool: "count_visit" }],
    })),
  });
  const { model, guards, faults, variants } = shop.project;
  const arms = [{ label: "As written", variant: variants[0], model, guards, faults }];
  const plan = { name: "Test", arms, allowWrites: true, concurrency: 1, repeats: 1 };
  const { experimentId } = await shop.api.experiments.start({ projectId: shop.projectId, plan });
  const ended = await shop.api.experiments.finished({ id: experimentId });
  expect(api.requests).toHaveLength(1);
  expect(ended).toMatchObject({
    status: "stopped",
    reason: expect.stringContaining(`${api.origin} was turned off`),
    progress: { done: 1 },
  });
});

test("the second of two runs asked at once asks before a real write, and before no read", async () => {
  const mail = await openMail("fetch");
  async function waits(prompt) {
    const { runId } = await mail.runs.start({
      projectId: mail.projectId,
      prompt,
      isSecondOfTwo: true,
    });
    return (await mail.watch(runId, isWaiting)).some(isWaiting);
  }
  expect([await waits("send"), await waits("count_visit")]).toEqual([true, false]);
  expect(mail.arrived).not.toHaveBeenCalled();
});
