// Whether a server's memory stays level over 10,000 runs, each with a tool call and a viewer.
import { Session } from "node:inspector/promises";
import { readConfig } from "../lib/server/config";
import { createWhetstone } from "../lib/server/whetstone";
import { scratch } from "./support/scratch";

const ROUNDS = 10;
const RUNS_A_ROUND = 1_000;
const AT_ONCE = 20;

const inspector = new Session();
inspector.connect();
const megabytes = (bytes: number): number => Math.round(bytes / 2 ** 20);

const folder = scratch();
const { api, runs, close } = await createWhetstone(readConfig({}, { WHETSTONE_DATA_DIR: folder }));
const { id: projectId, project } = await api.projects.createFromExample({
  id: "starter",
});

/** Gives how many calls it made. */
async function watchOne(index: number): Promise<number> {
  const { runId } = await runs.start({ projectId, prompt: `${project.questions[0]} (${index})` });
  let calls = 0;
  for await (const events of runs.follow(runId, -1, new AbortController().signal)) {
    calls += events.filter(({ type }) => type === "call-end").length;
  }
  return calls;
}

const rows = [];
let [started, calls] = [0, 0];
for (let round = 1; round <= ROUNDS; round++) {
  await Promise.all(
    Array.from({ length: AT_ONCE }, async () => {
      while (started < round * RUNS_A_ROUND) {
        const made = await watchOne(started++);
        calls += made;
      }
    }),
  );
  await inspector.post("HeapProfiler.collectGarbage");
  const { heapUsed, rss } = process.memoryUsage();
  rows.push({ runs: started, calls, "heap MB": megabytes(heapUsed), "process MB": megabytes(rss) });
}
console.table(rows);
await close();
