// Spans a second, from the first request until all are stored, beside Arize Phoenix.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { context, trace } from "@opentelemetry/api";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import {
  BasicTracerProvider,
  InMemorySpanExporter,
  SimpleSpanProcessor,
} from "@opentelemetry/sdk-trace-base";
import Libsql from "libsql";
import { freePort } from "../test-support/http-server";
import { launch, type Served, serve } from "../test-support/serve";
import { chatTool } from "../test-support/transcripts";
import { scratch } from "./support/scratch";

const TRACES = Number(process.argv[2] ?? 1_000);
/** An agent span around two model calls and a tool call. */
const SPANS_PER_TRACE = 4;
/** That of OpenTelemetry's batch processor. */
const BATCH_SIZE = 512;
const WARM_UP_TRACES = BATCH_SIZE / SPANS_PER_TRACE;

const TOOLS = Object.fromEntries(
  Array.from({ length: 8 }, (_, index) => [
    `llm.tools.${index}.tool.json_schema`,
    JSON.stringify(
      chatTool(`get_record_${index}`, "Looks up a record by its id. ".repeat(4), "id"),
    ),
  ]),
);

function modelAttributes(input: Record<string, string>[], output: Record<string, string>) {
  const flatten = (name: string, messages: Record<string, string>[]) =>
    messages.flatMap((message, index) =>
      Object.entries(message).map(([key, value]) => [`llm.${name}.${index}.message.${key}`, value]),
    );
  return {
    "openinference.span.kind": "LLM",
    "llm.model_name": "some-model",
    "llm.token_count.prompt": 400,
    "llm.token_count.completion": 30,
    ...TOOLS,
    ...Object.fromEntries([
      ...flatten("input_messages", input),
      ...flatten("output_messages", [output]),
    ]),
  };
}

/** In OpenInference, which is Phoenix's own convention. */
function makeSpans(traces: number) {
  const finished = new InMemorySpanExporter();
  const provider = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(finished)] });
  const tracer = provider.getTracer("bench");
  for (let index = 0; index < traces; index++) {
    const [name, input] = [`get_record_${index % 8}`, JSON.stringify({ id: `${index}` })];
    const result = JSON.stringify({ id: index, notes: "The parcel came late. ".repeat(20) });
    const asked = [
      { role: "system", content: "You answer questions about records. ".repeat(10) },
      { role: "user", content: `What is on file for ${index}?` },
    ];
    const call = {
      role: "assistant",
      "tool_calls.0.tool_call.id": `call_${index}`,
      "tool_calls.0.tool_call.function.name": name,
      "tool_calls.0.tool_call.function.arguments": input,
    };
    const told = { role: "tool", tool_call_id: `call_${index}`, content: result };
    const root = tracer.startSpan("agent", { attributes: { "openinference.span.kind": "AGENT" } });
    const steps = [
      modelAttributes(asked, call),
      {
        "openinference.span.kind": "TOOL",
        "tool.name": name,
        "input.value": input,
        "output.value": result,
      },
      modelAttributes([...asked, call, told], { role: "assistant", content: "It came late." }),
    ];
    const now = Date.now();
    for (const [step, attributes] of steps.entries()) {
      const options = { attributes, startTime: now + step };
      tracer.startSpan("step", options, trace.setSpan(context.active(), root)).end(now + step + 1);
    }
    root.end();
  }
  return finished.getFinishedSpans();
}

async function startPhoenix(): Promise<Served> {
  const folder = join(tmpdir(), "whetstone-bench-phoenix");
  if (!existsSync(join(folder, "bin/phoenix"))) {
    execFileSync("python3", ["-m", "venv", folder]);
    // This Phoenix does not start with a later OpenTelemetry SDK.
    const packages = ["arize-phoenix==20.26.1", "opentelemetry-sdk==1.45.3"];
    execFileSync(join(folder, "bin/pip"), ["install", "--quiet", ...packages]);
  }
  const port = await freePort();
  const home = scratch();
  const env = {
    HOME: home,
    WHETSTONE_DATA_DIR: home,
    PHOENIX_WORKING_DIR: home,
    PHOENIX_HOST: "127.0.0.1",
    PHOENIX_PORT: `${port}`,
    PHOENIX_TELEMETRY_ENABLED: "false",
    PHOENIX_ALLOW_EXTERNAL_RESOURCES: "false",
    PHOENIX_DISABLE_AGENT_ASSISTANT: "true",
    PHOENIX_MAX_SPANS_QUEUE_SIZE: "1000000",
  };
  const script = join(import.meta.dirname, "peers/start_phoenix.py");
  return launch([script, "serve"], env, /Uvicorn running on (http\S+)/, join(folder, "bin/python"));
}

const spans = makeSpans(WARM_UP_TRACES + TRACES);

/** `countTraces` is a query for the number of traces that are stored whole. */
async function measure(server: Served, file: string, countTraces: string): Promise<number> {
  const exporter = new OTLPTraceExporter({
    url: `${server.url}/v1/traces`,
    timeoutMillis: 120_000,
  });
  const database = new Libsql(join(server.dataDir, file));
  async function deliver(from: number, to: number): Promise<void> {
    for (let at = from; at < to; at += BATCH_SIZE) {
      const batch = spans.slice(at, Math.min(to, at + BATCH_SIZE));
      await new Promise((resolve, reject) =>
        exporter.export(batch, ({ error }) => (error ? reject(error) : resolve(undefined))),
      );
    }
    // Phoenix answers before it has stored anything.
    const stored = (): number => (database.prepare(countTraces).raw().get() as number[])[0];
    while (stored() < to / SPANS_PER_TRACE) await setTimeout(50);
  }
  try {
    await deliver(0, BATCH_SIZE);
    const began = performance.now();
    await deliver(BATCH_SIZE, spans.length);
    return (1000 * (spans.length - BATCH_SIZE)) / (performance.now() - began);
  } finally {
    database.close();
    await server.close();
  }
}

const ours = await measure(
  await serve(),
  "whetstone.db",
  "select count(*) from calls where outcome = 'ok'",
);
console.log(
  `Whetstone: ${Math.round(ours)} spans a second, over ${TRACES * SPANS_PER_TRACE} spans`,
);
const theirs = await measure(
  await startPhoenix(),
  "phoenix.db",
  `select count(*) / ${SPANS_PER_TRACE} from spans`,
);
console.log(`Phoenix: ${Math.round(theirs)} spans a second`);
console.log(
  `Ratio: ${(ours / theirs).toFixed(1)}, at a load average of ${loadavg()[0].toFixed(1)}`,
);
