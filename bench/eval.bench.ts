// `whetstone eval` beside promptfoo: cases with 30 Zod tools, against an instant provider over HTTP,
// with all results stored. Each is timed as a whole process, by turns, and the medians compared.
import { once } from "node:events";
import { copyFileSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { BINARY } from "@/test-support/serve";
import { installPeer } from "./support/peers";
import { type Cost, compareProcesses, timeProcess } from "./support/processes";
import { scratch } from "./support/scratch";
import { jsonSource, zodModule } from "./support/tool-sources";

const CASES = Number(process.env.CASES ?? 1_000);
const TOOLS = 30;
const AT_ONCE = "16";
const peer = installPeer("promptfoo");
const PEER_ENTRY = join(peer.folder, "node_modules/.bin/promptfoo");

const cases = Array.from({ length: CASES }, (_, index) => {
  const tool = `find_${index % TOOLS}`;
  return { prompt: `Ask ${tool} about order ${index}.`, expect: [{ tool }] };
});

// Lighter than the tests' mock provider, and it also answers without streaming, as promptfoo asks.
let requests = 0;
const provider = createServer(async (request, response) => {
  const body = await text(request);
  requests += 1;
  const [, name, order] = body.match(/Ask (find_\d+) about (order \d+)/) ?? [];
  const call = { name, arguments: JSON.stringify({ query: order }) };
  // Only the handler's result counts its calls, so no run can finish without the handler.
  const isAnswered = body.includes('\\"calls\\":');
  const message = isAnswered
    ? { role: "assistant", content: `Finished with "${name}".` }
    : {
        role: "assistant",
        tool_calls: [{ index: 0, id: "call_1", type: "function", function: call }],
      };
  const streams = body.includes('"stream":true');
  const finish_reason = isAnswered ? "stop" : "tool_calls";
  const reply = JSON.stringify({
    id: "reply",
    model: "mock",
    choices: [{ index: 0, [streams ? "delta" : "message"]: message, finish_reason }],
    usage: { prompt_tokens: 4_000, completion_tokens: 12, total_tokens: 4_012 },
  });
  response.setHeader("content-type", streams ? "text/event-stream" : "application/json");
  response.end(streams ? `data: ${reply}\n\ndata: [DONE]\n\n` : reply);
});
await once(provider.listen(0, "127.0.0.1"), "listening");
const url = `http://127.0.0.1:${(provider.address() as AddressInfo).port}/v1`;

const tools = JSON.parse(jsonSource(TOOLS)[0].files[0].text).map(({ inputSchema, ...tool }) => ({
  type: "function",
  function: { ...tool, parameters: inputSchema },
}));
const WORK = {
  "first-step": {
    steps: 1,
    ours: "tools.json --first-step",
    theirs: { id: "openai:chat:mock", config: { apiBaseUrl: url, apiKey: "unused", tools } },
  },
  whole: { steps: 2, ours: "tools.mjs", theirs: { id: "file://provider.mjs", config: { url } } },
};

const folder = scratch();
symlinkSync(resolve("node_modules"), join(folder, "node_modules"));
copyFileSync("bench/peers/promptfoo-provider.mjs", join(folder, "provider.mjs"));
const write = (name: string, content: string): void => writeFileSync(join(folder, name), content);
write("tools.json", JSON.stringify(tools));
write("tools.mjs", zodModule(TOOLS));
write("cases.jsonl", cases.map((each) => JSON.stringify(each)).join("\n"));

const tests = cases.map(({ prompt, expect }) => ({
  vars: { prompt },
  assert: [{ type: "contains", value: `"${expect[0]?.tool}"` }],
}));
const OURS = `--cases cases.jsonl --concurrency ${AT_ONCE} --min-pass 1 --model compatible:mock --base-url ${url}`;
const THEIRS = `--config promptfoo.json --max-concurrency ${AT_ONCE} --no-cache --no-table --no-share`;

try {
  for (const [name, { steps, ours, theirs }] of Object.entries(WORK)) {
    if (name !== (process.env.WORK ?? name)) continue;
    write(
      "promptfoo.json",
      JSON.stringify({ prompts: ["{{prompt}}"], providers: [theirs], tests, sharing: false }),
    );
    // Both commands exit with 0 only if every case passed.
    const evaluate = (node: string, entry: string, flags: string) => async (): Promise<Cost> => {
      requests = 0;
      const cost = await timeProcess(node, [entry, "eval", ...flags.split(" ")], folder);
      if (requests !== steps * CASES) throw new Error(`${entry} made ${requests} requests.`);
      return cost;
    };
    await compareProcesses(`${CASES} cases, ${name}, ${AT_ONCE} at once`, {
      promptfoo: evaluate(peer.node, PEER_ENTRY, THEIRS),
      [`Whetstone, Node ${process.versions.node}`]: evaluate(
        process.execPath,
        BINARY,
        `${ours} ${OURS}`,
      ),
      "Whetstone, promptfoo's Node": evaluate(peer.node, BINARY, `${ours} ${OURS}`),
    });
  }
} finally {
  provider.close();
}
