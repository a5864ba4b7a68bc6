// From a keystroke to specs, and what a conversation with code handlers costs.
import type { HandlerContext } from "@/lib/domain/toolbox";
import { createToolbox } from "@/lib/handlers/toolbox";
import { createSandbox } from "@/lib/sandbox/sandbox";
import { createNetworkAccess } from "@/lib/server/network/network-access";
import { compileSources } from "@/lib/sources/compile";
import { zodSource } from "./support/tool-sources";

const sandbox = createSandbox();
const context: Omit<HandlerContext, "signal"> = {
  callId: "call",

  callTool: async () => ({ ok: true, value: null }),
  onLog() {},
  onNotice() {},
};

const rows: object[] = [];

/** CPU time covers the sandbox's threads too. */
async function measure(
  what: string,
  times: number,
  run: (index: number) => Promise<unknown>,
  per = 1,
): Promise<void> {
  const [cpuBefore, start] = [process.cpuUsage(), performance.now()];
  for (let index = 0; index < times; index++) await run(index);
  const { user, system } = process.cpuUsage(cpuBefore);
  const each = (ms: number): string => (ms / times / per).toFixed(1);
  rows.push({ what, ms: each(performance.now() - start), cpuMs: each((user + system) / 1000) });
}

await measure("First compile, 30 tools", 1, () => compileSources(zodSource(30), sandbox));
await measure("The first 10 keystrokes", 10, (key) =>
  compileSources(zodSource(30, key + 1), sandbox),
);
await measure("Keystroke, 30 tools", 20, (key) => compileSources(zodSource(30, key + 11), sandbox));
await measure("Keystroke, 300 tools", 3, (key) => compileSources(zodSource(300, key), sandbox));

const sources = zodSource(30);
const network = createNetworkAccess({
  secrets: async () => [],
  advice: () => "",
  commandsAllowed: false,
});
const { tools } = await compileSources(sources, sandbox);

async function converse(seed: number, steps: number): Promise<void> {
  const toolbox = createToolbox({ sources, sandbox, network, seed });
  const { signal } = new AbortController();
  for (let step = 0; step < steps; step++) {
    const calls = tools.slice(0, 3).map(async (tool) => {
      await toolbox.validateInput(tool, { query: "late" });
      const reply = await toolbox.execute(tool, { query: "late" }, { ...context, signal });
      if (!reply.ok) throw new Error(reply.error.message);
    });
    await Promise.all(calls);
  }
  toolbox.close();
}

await measure("A trial: fresh state, one step of 3 calls", 200, (seed) => converse(seed, 1));
await measure("A step, one conversation", 1, () => converse(0, 200), 200);
const many = (): Promise<unknown> =>
  Promise.all(Array.from({ length: 200 }, (_, seed) => converse(seed, 3)));
await measure("A step, 200 conversations at once", 1, many, 600);
console.table(rows);
console.log(`Peak memory: ${Math.round(process.resourceUsage().maxRSS / 1024)} MB`);
await sandbox.close();
