import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { OTLPTraceExporter as JsonExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { OTLPTraceExporter as ProtobufExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { BasicTracerProvider, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-base";
import { stepCountIs, streamText, tool } from "ai";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { newProject } from "@/lib/domain/new-project";
import { python } from "@/test-support/exported-agent";
import { startMockProvider } from "@/test-support/mock-provider";
import { chatSpans, otlp } from "@/test-support/spans/otlp";
import { calls, chatTool, says, user } from "@/test-support/transcripts";
import { openWhetstone } from "@/test-support/whetstone";
import { withApi } from "../http/api-handler";
import { createFront } from "../http/front";
import { projectOfFolder } from "../projects/folder-project";

async function start(env: Record<string, string> = {}) {
  const whetstone = await openWhetstone(env);
  const pages = withApi(whetstone, async (_, response) => void response.end());
  const config = { accessToken: env.WHETSTONE_ACCESS_TOKEN };
  const front = createFront({ ...whetstone, config, dev: false, pages });
  const server = createServer(front).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}/v1/traces`;
  const projectId = await projectOfFolder(whetstone.projects);

  async function post(body: unknown, headers = {}) {
    const response = await fetch(url, {
      method: "POST",
      headers: { "content-type": "application/json", ...headers },
      body: body instanceof Uint8Array ? body : JSON.stringify(body),
    });
    return { status: response.status, text: await response.text() };
  }

  /** Each run's question, the outcomes of its calls and its last words, the earliest first. */
  async function shown(id = projectId) {
    const { runs } = await whetstone.runs.list(id);
    const lines = runs.map(async (run) => {
      const events = await whetstone.runStore.eventPreviews(run.id);
      const outcomes = events.flatMap(({ type, outcome }) => (type === "call-end" ? outcome : []));
      const answer = events.findLast(({ type }) => type === "step-end").parts[0]?.text;
      return [run.prompt, ...outcomes, answer].join(" | ");
    });
    return (await Promise.all(lines)).reverse();
  }
  const runIds = async () => (await whetstone.runs.list(projectId)).runs.map(({ id }) => id);
  return { ...whetstone, url, projectId, post, shown, runIds };
}

async function startModel() {
  const provider = await startMockProvider([
    { calls: [{ name: "get_tide", arguments: { harbour: "Hull" } }] },
    { calls: [{ name: "get_tide", arguments: { port: "Hull" } }] },
    { text: "At 06:10." },
  ]);
  onTestFinished(provider.close);
  return provider.settings().baseUrl;
}

const AGENT_RUN = "When is high water at Hull? | invalid-arguments | ok | At 06:10.";

test.each([
  ["JSON", JsonExporter, "none"],
  ["gzipped protobuf", ProtobufExporter, "gzip"],
])("Node's exporter delivers the AI SDK's spans as %s", async (_, Exporter, compression) => {
  const { url, shown, api, projects, projectId } = await start();
  const processor = new SimpleSpanProcessor(new Exporter({ url, compression }));
  const tracing = new BasicTracerProvider({ spanProcessors: [processor] });
  const tracer = tracing.getTracer("agent");
  const baseURL = await startModel();
  await streamText({
    model: createOpenAICompatible({ name: "mock", baseURL })("mock"),
    prompt: "When is high water at Hull?",
    tools: {
      get_tide: tool({ inputSchema: z.object({ port: z.string() }), execute: () => "06:10" }),
    },
    stopWhen: stepCountIs(5),
    experimental_telemetry: { isEnabled: true, tracer },
  }).consumeStream();
  await tracing.forceFlush();
  expect(await shown()).toEqual([AGENT_RUN]);
  const { tools } = await api.tools.analyze(await projects.require(projectId));
  expect(tools.map(({ name }) => name)).toEqual(["get_tide"]);
});

test.skipIf(!python)(
  "Python's exporter delivers OpenInference's spans",
  async () => {
    const { url, shown } = await start();
    const env = {
      OPENAI_BASE_URL: await startModel(),
      OPENAI_API_KEY: "test",
      OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: url,
      OTEL_EXPORTER_OTLP_COMPRESSION: "gzip",
    };
    const script = join(import.meta.dirname, "../../../test-support/spans/agent.py");
    const { stderr } = await promisify(execFile)(python, [script], { env });
    expect(stderr).toBe("");
    expect(await shown()).toEqual([AGENT_RUN]);
  },
  60_000,
);

const TALK = [
  user("Hull?"),
  ...calls("get_tide", { harbour: "Hull" }, "Error: no port"),
  ...calls("get_tide", { port: "Hull" }, "06:10"),
  says("At 06:10."),
  user("And Brest?"),
  ...calls("get_tide", { port: "Brest" }, "07:00"),
  says("At 07:00."),
];
const TALK_RUNS = ["Hull? | invalid-arguments | ok | At 06:10.", "And Brest? | ok | At 07:00."];
const SPANS = chatSpans(TALK, [chatTool("get_tide", "Next high water", "port")]);

test("spans give the same runs in any order, sent twice, and in any number of traces", async () => {
  const { post, shown, projects, db } = await start();
  const orders = fc.shuffledSubarray([...SPANS, ...SPANS], { minLength: 2 * SPANS.length });
  const property = fc.asyncProperty(
    orders,
    fc.integer({ min: 1, max: 5 }),
    async (spans, traces) => {
      const { id } = await projects.create(newProject({ name: "Spans" }));
      for (const span of spans) {
        const trace = `${SPANS.indexOf(span) % traces}`;
        const reply = await post(otlp({ ...span, trace: `b${trace}` }), {
          "x-whetstone-project": id,
        });
        expect(reply).toEqual({ status: 200, text: "{}" });
      }
      expect((await shown(id)).toSorted()).toEqual(TALK_RUNS.toSorted());
      const indexed = await db
        .selectFrom("calls")
        .selectAll()
        .where("project_id", "=", id)
        .execute();
      expect(indexed).toHaveLength(3);
    },
  );
  await fc.assert(property, { seed: 15, numRuns: 20 });
}, 60_000);

test("equal conversations in different traces stay apart", async () => {
  const { post, shown } = await start();
  for (const span of SPANS.slice(0, 3))
    for (const trace of ["a", "b"]) await post(otlp({ ...span, trace }));
  expect(await shown()).toEqual([TALK_RUNS[0], TALK_RUNS[0]]);
});

test("a late span completes its run at the same address, also after a restart", async () => {
  const first = await start();
  await first.post(otlp(SPANS[0]));
  const [runId] = await first.runIds();
  await first.api.shares.create({ runId });
  await first.close();
  const { post, shown, runIds, runs, db } = await start(first.env);
  await post(otlp(...SPANS.slice(1)));
  expect(await shown()).toEqual(TALK_RUNS);
  const [latest, earliest] = await runIds();
  expect(earliest).toBe(runId);
  expect(await runs.conversation(latest)).toHaveLength(2);
  expect(await db.selectFrom("shares").select("run_id").execute()).toEqual([{ run_id: runId }]);
});

test("a failure while runs are rewritten asks for a retry, and the next start mends it", async () => {
  const first = await start();
  await first.post(otlp(SPANS[0]));
  vi.spyOn(first.runs, "adopt").mockRejectedValueOnce(new Error("The disk is full"));
  vi.spyOn(console, "error").mockImplementationOnce(() => {});
  expect((await first.post(otlp(...SPANS))).status).toBe(503);
  await first.close();
  expect(await (await start(first.env)).shown()).toEqual(TALK_RUNS);
});

test("a run that was forked stays as it is, beside the completed one", async () => {
  const { post, shown, runIds, runs, projectId, runStore } = await start();
  await post(otlp(SPANS[0]));
  const [runId] = await runIds();
  const [run, events] = [await runs.get(runId), await runStore.eventPreviews(runId)];
  await runs.adopt(projectId, [{ ...run, events }], undefined, {
    ids: [],
    parent: { runId, seq: 1 },
  });
  await post(otlp(...SPANS));
  expect(await runStore.eventPreviews(runId)).toEqual(events);
  expect((await shown()).slice(2)).toEqual(TALK_RUNS);
});

test("deleting a run deletes the spans that it was made from", async () => {
  const { post, deletions, projectId, db } = await start();
  await post(otlp(...SPANS));
  await deletions.remove(projectId, "all", 2);
  for (const table of ["span_conversations", "span_keys"])
    expect(await db.selectFrom(table).selectAll().execute()).toEqual([]);
});

test("a partial success names what was not understood, and the rest is stored", async () => {
  const { post, shown } = await start();
  const cut = { ...SPANS[0].attributes, "gen_ai.output.messages": '[{"role":"assis' };
  const { status, text } = await post(
    otlp(
      ...SPANS,
      { id: "e", name: "POST /chat" },
      { id: "e", trace: "b", name: "SELECT orders" },
      { id: "e", trace: "c", at: 999, attributes: cut },
    ),
  );
  expect([status, JSON.parse(text).partialSuccess]).toEqual([
    200,
    {
      rejectedSpans: 1,
      errorMessage: expect.stringMatching(/as `SELECT orders`\..*gen_ai\.output\.messages/),
    },
  ]);
  expect(await shown()).toEqual(expect.arrayContaining(TALK_RUNS));
});

test("a request that cannot be taken gets the status that stops an exporter's retries", async () => {
  const { post } = await start();
  const [protobuf, gzip] = [
    { "content-type": "application/x-protobuf" },
    { "content-encoding": "gzip" },
  ];
  const replies = [
    [200, "", await post(new Uint8Array(), protobuf)],
    [400, "not OTLP", await post(Buffer.from([0x0a, 0x7f, 1]), protobuf)],
    [400, "resourceSpans", await post({ spans: [] })],
    [400, "not valid gzip", await post({}, gzip)],
    [404, "no project", await post(otlp(...SPANS), { "x-whetstone-project": "gone" })],
    [413, "smaller batches", await post(gzipSync(Buffer.alloc(70_000_000)), gzip)],
    [415, "application/json", await post({}, { "content-type": "text/plain" })],
  ];
  for (const [status, words, reply] of replies)
    expect(reply).toEqual({ status, text: expect.stringContaining(words) });
});

test("a team's server takes spans only with its token", async () => {
  const token = "a-long-token-for-this-test";
  const { post, projects, shown } = await start({ WHETSTONE_ACCESS_TOKEN: token });
  expect((await post(otlp(...SPANS))).status).toBe(401);
  expect((await post(otlp(...SPANS), { authorization: `Bearer ${token}` })).status).toBe(200);
  const { id } = (await projects.list()).find(({ name }) => name === "Received traces");
  expect(await shown(id)).toEqual(TALK_RUNS);
});
