// How long Insights and the log take to answer with a million calls, and the longest that they keep
// a live run waiting. Give it a folder to keep the calls there, which takes most of the time.
import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout } from "node:timers/promises";
import { DAY_MS } from "../lib/domain/tally";
import { readConfig } from "../lib/server/config";
import { createWhetstone } from "../lib/server/whetstone";
import { CALLS_A_RUN, seedCalls } from "../test-support/seed-calls";
import { scratch } from "./support/scratch";

const CALLS = 1_000_000;
const DAYS = 60;

const [kept] = process.argv.slice(2);
const folder = kept ?? scratch();
const open = () => createWhetstone(readConfig({}, { WHETSTONE_DATA_DIR: folder }));

const seeder = await open();
const [{ id: projectId }] = await seeder.projects.list();
if ((await seeder.runs.list(projectId)).runs.length === 0) {
  const to = Date.now();
  await seedCalls(seeder.runs.openLog, {
    projectId,
    runs: CALLS / CALLS_A_RUN,
    from: to - DAYS * DAY_MS,
    to,
  });
}
await seeder.close();

// Opened afresh, so that nothing is left in memory.
const { api, close } = await open();
const overview = (query: object) => async () =>
  (await api.insights.read({ projectId, ...query })).insights?.totals.calls;
const page = (query: object) => async () =>
  (await api.insights.log({ projectId, ...query })).calls.length;

async function searchAll(): Promise<number> {
  let [found, cursor] = [0, undefined as string | undefined];
  do {
    const { calls, next } = await api.insights.log({ projectId, search: "id-1234567", cursor });
    [found, cursor] = [found + calls.length, next?.cursor];
  } while (cursor);
  return found;
}

async function exportWeek(): Promise<number> {
  let lines = -1;
  const { body } = await api.insights.exportLog({ projectId, hours: 168, format: "csv" });
  for await (const piece of body.pipeThrough(new TextDecoderStream()))
    lines += piece.split("\n").length - 1;
  return lines;
}

const JOBS = {
  "Insights, all time": overview({}),
  "Insights, one model": overview({ model: "compatible:small" }),
  "Insights, 48 hours": overview({ hours: 48 }),
  "Log, first page": page({}),
  "Log, one tool's timeouts": page({ tool: "search_note", outcome: "timeout" }),
  "Log, a search's first answer": page({ search: "id-1234567" }),
  "Log, that search to the end": searchAll,
  "CSV of a week": exportWeek,
};

const rows = [];
for (const [job, work] of Object.entries(JOBS)) {
  const delays = monitorEventLoopDelay({ resolution: 1 });
  delays.enable();
  await setTimeout(5);
  const [start, cpu] = [performance.now(), process.cpuUsage()];
  const calls = await work();
  const [ms, { user, system }] = [performance.now() - start, process.cpuUsage(cpu)];
  await setTimeout(5);
  delays.disable();
  rows.push({
    job,
    calls,
    ms: Math.round(ms),
    "CPU ms": Math.round((user + system) / 1000),
    "longest stall, ms": Math.round(delays.max / 1e6),
  });
}
console.table(rows);
await close();
