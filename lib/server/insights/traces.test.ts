import { Readable } from "node:stream";
import { expect, onTestFinished, test } from "vitest";
import { summarize } from "@/lib/trace/summary";
import { startCollector } from "@/test-support/collector";
import { openShop, textOf } from "@/test-support/whetstone";

const KEY = `sk-${"a1".repeat(15)}`;
const SCRIPT = [
  {
    calls: [
      { name: "echo", arguments: { text: `Private ${KEY}` } },
      { name: "echo", arguments: { text: ["Private"] } },
    ],
  },
  { text: "A private answer." },
];

const importText = async (shop, text) =>
  (
    await shop.api.transcripts.import({
      body: ReadableStream.from(Readable.from([Buffer.from(text)])),
    })
  ).opens;

test("an endpoint gets one trace a run, with no content unless asked", async () => {
  const [shop, collector] = [await openShop(SCRIPT), await startCollector()];
  onTestFinished(collector.close);
  await shop.ask("A private question");
  const send = (more = {}) =>
    shop.api.traces.send({
      projectId: shop.projectId,
      runs: "all",
      endpoint: collector.url,
      ...more,
    });

  expect(await send({ headers: "X-Team: tools\r\n\r\n" })).toEqual({ runs: 1, spans: 5 });
  expect(collector.requests[0].headers["x-team"]).toBe("tools");
  expect(JSON.stringify(collector.spans())).not.toMatch(/private/i);
  const [root, ...children] = collector.spans();
  expect(root).toMatchObject({
    traceId: expect.stringMatching(/^[\da-f]{32}$/),
    spanId: expect.stringMatching(/^[\da-f]{16}$/),
  });
  expect(children.map(({ name, status }) => [name.split(" ")[0], status.code])).toEqual([
    ["chat", undefined],
    ["execute_tool", undefined],
    ["execute_tool", 2],
    ["chat", undefined],
  ]);
  for (const span of children) {
    expect(span).toMatchObject({ traceId: root.traceId, parentSpanId: root.spanId });
    expect(BigInt(span.endTimeUnixNano)).toBeLessThanOrEqual(BigInt(root.endTimeUnixNano));
  }

  collector.reply.body = { partialSuccess: { rejectedSpans: "2", errorMessage: "Too old" } };
  await expect(send()).rejects.toThrow(/rejected 2 spans: Too old/);
  collector.reply.status = 401;
  await expect(send()).rejects.toThrow(/v1\/traces answered 401/);
  await expect(send({ endpoint: "collector" })).rejects.toThrow(/must start with http/);
  await expect(send({ headers: "no name" })).rejects.toThrow(/Header 1/);
});

test("a file with content imports as the same conversation, with keys masked", async () => {
  const shop = await openShop(SCRIPT);
  const { runId, calls } = await shop.ask("A private question");
  const text = await textOf(
    await shop.api.traces.file({ projectId: shop.projectId, runs: [runId], content: true }),
  );
  expect(text).not.toContain(KEY);

  const copy = (await shop.runs.conversation((await importText(shop, text)).runId)).at(-1);
  expect(copy.events[0]).toMatchObject({ type: "imported", timed: true, toolsInferred: false });
  expect(summarize(copy.events)).toMatchObject({
    answer: "A private answer.",
    calls: calls.map(({ name, outcome }) => ({ name, outcome })),
  });
});

test("a transcript without times gets none, in Insights or by way of a trace", async () => {
  const shop = await openShop([]);
  const messages = [
    { role: "user", content: "Where is it?" },
    {
      role: "assistant",
      tool_calls: [{ id: "1", type: "function", function: { name: "find", arguments: "{}" } }],
    },
    { role: "tool", tool_call_id: "1", content: "Here" },
    { role: "assistant", content: "Here." },
  ];
  const { projectId } = await importText(shop, JSON.stringify({ messages }));
  const { insights } = await shop.api.insights.read({ projectId, origin: "imported" });
  expect(insights.tools).toMatchObject([{ tool: "find", calls: 1, latency: undefined }]);
  expect(insights.totals.inputTokens.replies).toBe(0);

  const text = await textOf(await shop.api.traces.file({ projectId, runs: "all", content: true }));
  const [copy] = await shop.runs.conversation((await importText(shop, text)).runId);
  expect(copy.events[0]).toMatchObject({ timed: false });
  expect(summarize(copy.events).calls).toMatchObject([{ name: "find", outcome: "ok" }]);
});
