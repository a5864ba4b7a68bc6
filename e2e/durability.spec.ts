import { once } from "node:events";
import { createServer } from "node:http";
import { setTimeout as delay } from "node:timers/promises";
import { expect, test } from "@playwright/test";
import { newProject } from "../lib/domain/new-project";
import { summarize } from "../lib/trace/summary";
import { seededRandom } from "../lib/utils/random";
import { clientOf } from "../test-support/client";
import { startMockProvider } from "../test-support/mock-provider";
import { serve } from "../test-support/serve";

test.describe.configure({ timeout: 300_000 });

function billing(provider, charge) {
  const inputSchema = { type: "object", properties: { invoice: { type: "string" } } };
  const text = JSON.stringify([{ name: "charge", description: "Charges", inputSchema }]);
  return newProject({
    name: "Billing",
    sources: [{ kind: "files", id: "tools", files: [{ path: "tools.json", text }] }],
    toolSettings: { charge },
    model: provider.settings(),
  });
}

test("twenty kills at random moments lose nothing that was shown, and repeat no write", async () => {
  const charged = [];
  const bank = createServer((request, response) => {
    charged.push(request.url.slice(1));
    setTimeout(() => response.end("charged"), 15);
  });
  await once(bank.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${bank.address().port}`;
  let invoices = 0;
  const provider = await startMockProvider(() => ({
    text: "Charging the next invoice now.",
    calls: [{ name: "charge", arguments: { invoice: `i${invoices++}` } }],
    chunkSize: 8,
    chunkDelayMs: 2,
  }));
  const handler = { kind: "http", method: "POST", url: `${origin}/{invoice}` };
  const project = { ...billing(provider, { handler }), hosts: [{ origin, on: true }] };

  const random = seededRandom(8);
  let server = await serve();
  try {
    const { id: projectId } = await clientOf(server.url).api.projects.create(project);
    const started = new Set();
    const statuses = [];
    let parent = null;
    for (let kill = 0; kill < 20; kill++) {
      const before = clientOf(server.url);
      const request = parent ? { projectId, parent } : { projectId, prompt: "Charge them all" };
      const { runId } = await before.api.runs.start(request);
      const watching = before.watch(runId);
      await before.watch(runId, (events) => events.some(({ type }) => type === "step-delta"));
      await delay(random() * 200);
      await server.kill("SIGKILL");
      const seen = await watching;

      server = await serve({ WHETSTONE_DATA_DIR: server.dataDir });
      const { events } = (await clientOf(server.url).json(`/api/runs/${runId}`)).at(-1);
      expect(events.slice(0, seen.length)).toEqual(seen);
      expect(events.map(({ seq }) => seq)).toEqual([...events.keys()]);
      const { status, calls } = summarize(events);
      statuses.push(status);
      for (const call of calls) if (call.attempts > 0) started.add(call.arguments.invoice);
      parent = { runId };
    }
    expect(statuses.filter((status) => !["interrupted", "limit"].includes(status))).toEqual([]);
    expect(statuses).toContain("interrupted");
    expect(charged.length).toBeGreaterThan(0);
    expect(charged).toEqual([...new Set(charged)]);
    expect(charged.filter((invoice) => !started.has(invoice))).toEqual([]);
  } finally {
    await server.close();
    await provider.close();
    bank.close();
  }
});

test("200 live runs with a viewer each lose and reorder no event", async () => {
  const provider = await startMockProvider(({ prompt, results }) =>
    results.length > 0
      ? { text: `${prompt}. `.repeat(20), chunkSize: 10, chunkDelayMs: 20 }
      : { calls: [{ name: "charge", arguments: { invoice: prompt } }] },
  );
  const server = await serve();
  try {
    const client = clientOf(server.url);
    const { id: projectId } = await client.api.projects.create(
      billing(provider, { needsApproval: true }),
    );
    // Each waits for approval, so that all are live and watched before any goes on.
    const runs = await Promise.all(
      Array.from({ length: 200 }, async (_, index) => {
        const prompt = `Invoice ${index}`;
        const { runId } = await client.api.runs.start({ projectId, prompt });
        return new Promise((resolve) => {
          const watching = client.watch(runId, (events) => {
            const wait = events.find(({ type }) => type === "call-wait");
            if (wait) resolve({ runId, prompt, watching, callId: wait.callId });
          });
        });
      }),
    );
    await Promise.all(
      runs.map(({ runId, callId }) => client.api.runs.approve({ runId, callId, allowed: true })),
    );
    for (const { runId, prompt, watching } of runs) {
      const seen = await watching;
      expect(seen).toEqual((await client.json(`/api/runs/${runId}`))[0].events);
      expect(seen.map(({ seq }) => seq)).toEqual([...seen.keys()]);
      const words = seen.filter(({ part }) => part === "text").map(({ text }) => text);
      expect(words.join("")).toBe(`${prompt}. `.repeat(20));
    }
  } finally {
    await server.close();
    await provider.close();
  }
});
