// Shares of long conversations on the built server: time, size, peak memory, and the longest that
// another request has to wait. `TURNS` sets other lengths. Each turn has 2 kB of text.
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { HARDENED } from "../lib/domain/guard-presets";
import { BUILTIN_MODEL } from "../lib/domain/new-project";
import { clientOf } from "../test-support/client";
import { serve } from "../test-support/serve";

const MB = 2 ** 20;

function runFileOf(turns: number): string {
  const textOf = (index: number): string => `Message ${index}. ${"Where is my tea? ".repeat(58)}`;
  const parts = Array.from({ length: 2 * turns }, (_, index) => ({
    role: index % 2 ? "assistant" : "user",
    content: textOf(index),
  }));
  // As the store makes them: whole groups of 16, and then the rest of each request.
  const lists = [];
  const groups: number[] = [];
  const listOf = (length: number): number => {
    const add = (from: number, to: number): number =>
      lists.push({
        after: groups[from / 16 - 1],
        items: Array.from({ length: to - from }, (_, at) => from + at),
      }) - 1;
    if (length > (groups.length + 1) * 16)
      groups.push(add(groups.length * 16, (groups.length + 1) * 16));
    return add(groups.length * 16, length);
  };
  const runs = Array.from({ length: turns }, (_, turn) => {
    const answer = [{ type: "text", text: textOf(2 * turn + 1) }];
    const events = [
      { type: "user-message", text: textOf(2 * turn), by: "user" },
      { type: "step-start", step: 1, toolChoice: "auto" },
      { type: "step-request", step: 1 },
      { type: "step-end", step: 1, parts: answer, finish: "stop", usage: {} },
      { type: "run-end", status: "completed" },
    ].map((event, seq) => ({ ...event, seq, at: seq }));
    const requests = { 2: { messages: { list: listOf(2 * turn + 1) } } };
    const run = { version: 1, id: `${turn}`, startedAt: 1, setup: 0, options: { seed: 1 } };
    return { ...run, events, requests };
  });
  const empty = { sources: [], variant: "", edits: [], tools: [], system: "", faults: [] };
  const setups = [{ ...empty, model: BUILTIN_MODEL, guards: HARDENED }];
  return JSON.stringify({ format: "whetstone-run", version: 2, setups, parts, lists, runs });
}

for (const turns of (process.env.TURNS ?? "100,200,400,1000,2000,4000").split(",").map(Number)) {
  const server = await serve();
  const client = clientOf(server.url);

  async function sizeOf(path: string, body?: string): Promise<string> {
    const response = await fetch(server.url + path, body ? { method: "POST", body } : {});
    if (!response.ok) throw new Error(await response.text());
    let bytes = 0;
    for await (const piece of response.body) bytes += piece.length;
    return `, ${(bytes / MB).toFixed(1)} MB`;
  }

  async function measure(name: string, work: () => Promise<string>): Promise<void> {
    let [longest, isDone] = [0, false];
    const watching = (async () => {
      while (!isDone) {
        const asked = performance.now();
        await client.text("/healthz").catch(() => {});
        longest = Math.max(longest, performance.now() - asked);
        await sleep(5);
      }
    })();
    const began = performance.now();
    const size = await work();
    const ms = Math.round(performance.now() - began);
    isDone = true;
    await watching;
    console.log(`${turns} turns, ${name}: ${ms} ms, longest wait ${Math.round(longest)} ms${size}`);
  }

  try {
    const post = { method: "POST", body: runFileOf(turns) };
    const { token } = await (await fetch(`${server.url}/api/import/link`, post)).json();
    const [{ id: projectId }] = (await client.json("/api/projects")).filter(
      ({ name }) => name === "Published runs",
    );
    const [{ id: runId }] = (await client.json(`/api/projects/${projectId}/runs`)).runs;
    // Next loads a route's code at its first request.
    for (const path of ["/s/none", "/s/none/download", "/settings"]) await client.text(path);
    await measure("download", () => sizeOf(`/s/${token}/download`));
    await measure("HTML file", () => sizeOf(`/api/runs/${runId}/page-file`, "{}"));
    await measure("page", () => sizeOf(`/s/${token}`).then(() => sizeOf(`/s/${token}/turns`)));
    await measure("fork", () => client.api.shares.fork({ token }).then(() => ""));
    if (process.platform === "linux") {
      const peak = readFileSync(`/proc/${server.pid}/status`, "utf8").match(/VmHWM:\s+(\d+)/)?.[1];
      console.log(`${turns} turns, peak memory: ${Math.round(Number(peak) / 1024)} MB`);
    }
  } finally {
    await server.close();
  }
}
