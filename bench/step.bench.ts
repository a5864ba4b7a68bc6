// The whole server's CPU for a step, with events stored and streamed, beside `streamText` with its UI
// stream, on each wire format.
import pidusage from "pidusage";
import { median } from "simple-statistics";
import { type Agent, streamText, whetstone } from "./support/agents";
import { startProvider } from "./support/provider";
import { jsonSource, zodSource } from "./support/tool-sources";

const AT_ONCE = 50;
const TOOLS = Number(process.env.TOOLS ?? 30);
const WARM_UP = 2;
const ROUNDS = Number(process.env.ROUNDS ?? 3);
/** About 50 chunks a step, each on its own. */
const PLAN = { steps: 10, callsAStep: 3, words: 33, chunkDelayMs: 1 };
const MODELS = [
  { provider: "compatible", id: "mock" },
  { provider: "openai", id: "gpt-4o" },
  { provider: "anthropic", id: "claude-sonnet-4-5" },
  { provider: "google", id: "gemini-2.5-flash" },
] as const;

async function cpuMsAStep({ run, pid }: Agent): Promise<number> {
  const before = await pidusage(pid);
  await Promise.all(Array.from({ length: AT_ONCE }, () => run(PLAN)));
  return ((await pidusage(pid)).ctime - before.ctime) / (AT_ONCE * PLAN.steps);
}

console.log(
  "The work differs: streamText writes every chunk and stores nothing. Whetstone joins the chunks of each 25 ms, and stores and writes those.",
);
const baseUrl = await startProvider();
for (const each of MODELS) {
  if (process.env.PROVIDER && process.env.PROVIDER !== each.provider) continue;
  const model = { ...each, baseUrl };
  const contenders = Object.entries({
    streamText: await streamText(TOOLS, model),
    "JSON Schemas and mocks": await whetstone(jsonSource(TOOLS), model),
    "Zod and handlers in the sandbox": await whetstone(zodSource(TOOLS), model),
  }).map(([name, agent]) => ({ name, agent, costs: [] as number[] }));
  try {
    for (let round = 0; round < WARM_UP + ROUNDS; round++) {
      for (const { agent, costs } of contenders) {
        const cost = await cpuMsAStep(agent);
        if (round >= WARM_UP) costs.push(cost);
      }
    }
  } finally {
    await Promise.all(contenders.map(({ agent }) => agent.close()));
  }
  console.log(`${model.provider}, ${TOOLS} tools, median of ${ROUNDS}`);
  for (const { name, costs } of contenders) {
    const share = (median(costs) / median(contenders[0].costs)).toFixed(2);
    console.log(`  ${name}: ${median(costs).toFixed(2)} ms, ${share} of streamText`);
  }
}
pidusage.clear();
