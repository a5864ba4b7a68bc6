// `whetstone eval` beside promptfoo: one-step cases with 30 tools, against an instant provider over
// HTTP, with all results stored. Each is timed as a whole process, by turns, and the medians compared.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { median } from "simple-statistics";
import { BINARY } from "@/test-support/serve";
import { installPeer, isolated } from "./support/peers";
import { scratch } from "./support/scratch";

const CASES = Number(process.env.CASES ?? 1_000);
const ROUNDS = Number(process.env.ROUNDS ?? 3);
const AT_ONCE = "16";
const peer = installPeer("promptfoo");
const PEER_ENTRY = join(peer.folder, "node_modules/.bin/promptfoo");

const tools = Array.from({ length: 30 }, (_, index) => ({
  type: "function",
  function: {
    name: `tool_${index}`,
    description: `Looks up a record of kind ${index} by its id, and returns its fields and history.`,
    parameters: {
      type: "object",
      properties: {
        id: { type: "string", description: "The record's id" },
        limit: { type: "integer", description: "How many entries of history to return" },
      },
      required: ["id"],
    },
  },
}));
const cases = Array.from({ length: CASES }, (_, index) => {
  const tool = `tool_${index % tools.length}`;
  return { prompt: `Ask ${tool} about record ${index}.`, expect: [{ tool }] };
});

// Lighter than the tests' mock provider, and it also answers without streaming, as promptfoo asks.
let requests = 0;
const provider = createServer(async (request, response) => {
  const body = await text(request);
  requests += 1;
  const call = { name: body.match(/Ask (tool_\d+)/)?.[1], arguments: '{"id":"7"}' };
  const message = {
    role: "assistant",
    tool_calls: [{ index: 0, id: "call_1", type: "function", function: call }],
  };
  const streams = body.includes('"stream":true');
  const reply = JSON.stringify({
    id: "reply",
    model: "mock",
    choices: [{ index: 0, [streams ? "delta" : "message"]: message, finish_reason: "tool_calls" }],
    usage: { prompt_tokens: 2_000, completion_tokens: 12, total_tokens: 2_012 },
  });
  response.setHeader("content-type", streams ? "text/event-stream" : "application/json");
  response.end(streams ? `data: ${reply}\n\ndata: [DONE]\n\n` : reply);
});
await once(provider.listen(0, "127.0.0.1"), "listening");
const url = `http://127.0.0.1:${(provider.address() as AddressInfo).port}/v1`;

const folder = scratch();
const FILES = {
  "tools.json": JSON.stringify(tools),
  "cases.jsonl": cases.map((each) => JSON.stringify(each)).join("\n"),
  "promptfoo.json": JSON.stringify({
    prompts: ["{{prompt}}"],
    providers: [{ id: "openai:chat:mock", config: { apiBaseUrl: url, apiKey: "unused", tools } }],
    tests: cases.map(({ prompt, expect }) => ({
      vars: { prompt },
      assert: [{ type: "contains", value: `"${expect[0]?.tool}"` }],
    })),
    sharing: false,
  }),
};
for (const [name, content] of Object.entries(FILES)) writeFileSync(join(folder, name), content);

type Cost = { seconds: number; cpuSeconds: number; mebibytes: number };

/** Both commands exit with 0 only if every case passed. */
async function measure(node: string, args: string[]): Promise<Cost> {
  const home = scratch();
  requests = 0;
  const began = performance.now();
  const child = spawn(node, args, { cwd: folder, env: isolated(home) });
  const [output, errors, [status]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  const seconds = (performance.now() - began) / 1000;
  if (status !== 0 || requests !== CASES) {
    throw new Error(`${args[0]} made ${requests} requests and gave ${status}:\n${output}${errors}`);
  }
  const usage = JSON.parse(readFileSync(join(home, "usage.json"), "utf8"));
  return {
    seconds,
    cpuSeconds: (usage.userCPUTime + usage.systemCPUTime) / 1e6,
    mebibytes: usage.maxRSS / 1024,
  };
}

const OURS = `eval tools.json --cases cases.jsonl --first-step --concurrency ${AT_ONCE} --min-pass 1 --model compatible:mock --base-url ${url}`;
const THEIRS = `eval --config promptfoo.json --max-concurrency ${AT_ONCE} --no-cache --no-table --no-share`;
const contenders: Record<string, () => Promise<Cost>> = {
  promptfoo: () => measure(peer.node, [PEER_ENTRY, ...THEIRS.split(" ")]),
  [`whetstone, Node ${process.versions.node}`]: () =>
    measure(process.execPath, [BINARY, ...OURS.split(" ")]),
  "whetstone, promptfoo's Node": () => measure(peer.node, [BINARY, ...OURS.split(" ")]),
};

try {
  const rounds = new Map(Object.keys(contenders).map((name) => [name, [] as Cost[]]));
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, run] of Object.entries(contenders)) rounds.get(name)?.push(await run());
  }
  const middle = (name: string, field: keyof Cost): number =>
    median(rounds.get(name)?.map((cost) => cost[field]) ?? []);
  console.log(`${CASES} cases, ${AT_ONCE} at once, median of ${ROUNDS}`);
  for (const name of rounds.keys()) {
    const [seconds, cpu, memory] = [
      middle(name, "seconds"),
      middle(name, "cpuSeconds"),
      middle(name, "mebibytes"),
    ];
    const speed = (middle("promptfoo", "seconds") / seconds).toFixed(1);
    const share = (memory / middle("promptfoo", "mebibytes")).toFixed(2);
    console.log(
      `${name}: ${seconds.toFixed(2)} s (${cpu.toFixed(2)} s of CPU), ${memory.toFixed(0)} MiB; ${speed} times as fast, ${share} of the memory`,
    );
  }
} finally {
  provider.close();
}
