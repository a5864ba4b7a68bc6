// The CPU that storing a run adds to each of its steps, and the room that it takes.
import { statSync } from "node:fs";
import { join } from "node:path";
import { sql } from "kysely";
import { HARDENED } from "../lib/domain/guard-presets";
import type { Json } from "../lib/domain/json";
import { BUILTIN_MODEL } from "../lib/domain/new-project";
import type { RunSetup } from "../lib/domain/run";
import { openDatabase } from "../lib/store/database/database";
import { newId } from "../lib/store/ids";
import { createRunWriter, type RunWriter } from "../lib/store/runs/run-writer";
import { scratch } from "./support/scratch";

type Load = { runs: number; atOnce: number; steps: number; tools: number; calls: number };

const LOADS: Load[] = [
  { runs: 500, atOnce: 50, steps: 10, tools: 30, calls: 3 },
  { runs: 10_000, atOnce: 16, steps: 1, tools: 30, calls: 0 },
  { runs: 20, atOnce: 1, steps: 100, tools: 300, calls: 3 },
];
const DELTAS_A_STEP = 50;

const setup: RunSetup = {
  sources: [],
  variant: "Draft",
  edits: [],
  tools: [],
  system: "",
  model: BUILTIN_MODEL,
  guards: HARDENED,
  faults: [],
};

function toolOf(index: number): Json {
  const field = { type: "string", description: "What the record is known by in the directory." };
  const parameters = { type: "object", properties: { id: field, owner: field, region: field } };
  const description = `Looks up record ${index} and returns all of its fields. `.repeat(3);
  return { type: "function", function: { name: `tool_${index}`, description, parameters } };
}

async function storeRun(writer: RunWriter, load: Load, tools: Json[]): Promise<void> {
  const id = newId();
  const prompt = `Question ${id}`;
  const head = { id, projectId: "bench", startedAt: Date.now() };
  const { emit, flush } = writer.open({ ...head, setup, options: { seed: 1 }, prompt });
  const messages: Json[] = [{ role: "user", content: prompt }];
  emit({ type: "user-message", text: prompt, by: "user" });
  for (let step = 1; step <= load.steps; step++) {
    emit({ type: "step-start", step, toolChoice: "auto" });
    emit({ type: "step-request", step, body: { model: "m", messages, tools, stream: true } });
    await new Promise(setImmediate);
    for (let delta = 0; delta < DELTAS_A_STEP; delta++) {
      emit({ type: "step-delta", step, part: "text", text: "word " });
    }
    const text = `${id} ${step} ${"word ".repeat(DELTAS_A_STEP)}`;
    emit({ type: "step-end", step, parts: [{ type: "text", text }], finish: "stop", usage: {} });
    messages.push({ role: "assistant", content: text });
    for (let call = 0; call < load.calls; call++) {
      const callId = `${id}-${step}-${call}`;
      const result = { callId, status: "shipped", total: 42 };
      emit({ type: "call-start", callId, step, name: "tool_1", rawArguments: '{"id":"1"}' });
      emit({ type: "call-attempt", callId, toolId: "tool_1", handler: "mock", arguments: {} });
      emit({ type: "call-end", callId, outcome: "ok", result });
      messages.push({ role: "tool", content: JSON.stringify(result) });
    }
  }
  emit({ type: "run-end", status: "completed" });
  await flush();
}

async function measure(load: Load): Promise<Record<string, number>> {
  const folder = scratch();
  const db = await openDatabase(folder);
  const writer = createRunWriter(db, "bench", () => {});
  const tools = Array.from({ length: load.tools }, (_, index) => toolOf(index));
  let left = load.runs;
  const before = process.cpuUsage();
  await Promise.all(
    Array.from({ length: load.atOnce }, async () => {
      while (left-- > 0) await storeRun(writer, load, tools);
    }),
  );
  const { user, system } = process.cpuUsage(before);
  await writer.close();
  await sql`pragma wal_checkpoint(truncate)`.execute(db);
  const { size } = statSync(join(folder, "whetstone.db"));
  await db.destroy();
  const steps = load.runs * load.steps;
  return {
    ...load,
    "CPU ms a step": Number(((user + system) / 1000 / steps).toFixed(2)),
    "bytes a step": Math.round(size / steps),
  };
}

const rows = [];
for (const load of LOADS) rows.push(await measure(load));
console.table(rows);
