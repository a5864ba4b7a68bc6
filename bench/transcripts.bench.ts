// Imports thousands of transcripts into a real database: the time, the heap, and the longest stall.
import { monitorEventLoopDelay } from "node:perf_hooks";
import { readConfig } from "../lib/server/config";
import { createWhetstone } from "../lib/server/whetstone";
import { calls, chatTool, says, user } from "../test-support/transcripts";
import { scratch } from "./support/scratch";

const BAD_LINE = 777;
const tools = Array.from({ length: 14 }, (_, index) =>
  chatTool(
    `get_record_${index}`,
    "Looks up a record and returns all of its fields. ".repeat(8),
    "id",
  ),
);

function transcript(index: number): string {
  const turns = [0, 1, 2].flatMap((turn) => {
    const id = `${index}-${turn}`;
    const record = { id, notes: "The customer rang about a late parcel. ".repeat(12) };
    return [
      user(`What is on file for ${id}?`),
      ...calls(`get_record_${turn}`, { id }, index % 10 === 0 ? "Error: no such record" : record),
      ...calls(`get_record_${turn + 3}`, { id }, record),
      says(`The file for ${id} says that the customer rang about a late parcel.`),
    ];
  });
  return JSON.stringify({ model: "some-model", tools, messages: turns });
}

for (const count of [1_000, 10_000]) {
  const dataDir = scratch();
  const whetstone = await createWhetstone(readConfig({}, { WHETSTONE_DATA_DIR: dataDir }));
  let [size, heap] = [0, 0];
  async function* bytes(): AsyncGenerator<Uint8Array> {
    for (let line = 1; line <= count; line++) {
      const text = transcript(line);
      const chunk = Buffer.from(`${line === BAD_LINE ? text.slice(0, 500) : text}\n`);
      size += chunk.length;
      if (line % 100 === 0) heap = Math.max(heap, process.memoryUsage().heapUsed);
      yield chunk;
    }
  }

  const stalls = monitorEventLoopDelay();
  stalls.enable();
  const [began, cpuBefore] = [performance.now(), process.cpuUsage()];
  const report = await whetstone.api.transcripts.import({ body: ReadableStream.from(bytes()) });
  const cpu = process.cpuUsage(cpuBefore);
  const seconds = (ms: number): string => `${(ms / 1000).toFixed(1)} s`;
  const megabytes = (bytes: number): string => `${Math.round(bytes / 2 ** 20)} MB`;
  console.log(
    `${report.transcripts} transcripts (${megabytes(size)}, ${report.calls} calls): ${seconds(performance.now() - began)}, ` +
      `CPU ${seconds((cpu.user + cpu.system) / 1000)}, heap at most ${megabytes(heap)}, longest stall ${Math.round(stalls.max / 1e6)} ms`,
  );
  console.log(`  not read: ${report.problems.join("; ")}`);
  await whetstone.close();
}
