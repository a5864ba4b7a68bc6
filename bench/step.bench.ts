// The whole server's CPU for a step, with events stored and streamed, beside `streamText` with its UI
// stream, on each wire format.
import pidusage from "pidusage";
import { median } from "simple-statistics";
import { type Agent, streamText, whetstone } from "./support/agents";
import { startProvider } from "./support/provider";

const AT_ONCE = 50;
const TOOLS = Number(process.env.TOOLS ?? 30);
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

const baseUrl = await startProvider();
for (const model of MODELS) {
  if (process.env.PROVIDER && process.env.PROVIDER !== model.provider) continue;
  const agents = await Promise.all(
    [whetstone, streamText].map((start) => start(TOOLS, { ...model, baseUrl })),
  );
  const costs: number[][] = [[], []];
  try {
    for (let round = 0; round <= ROUNDS; round++) {
      for (const [at, agent] of agents.entries()) costs[at].push(await cpuMsAStep(agent));
    }
  } finally {
    await Promise.all(agents.map((agent) => agent.close()));
  }
  // The first round warms both up.
  const [own, peer] = costs.map((each) => median(each.slice(1)));
  const figures = `${own.toFixed(2)} ms, streamText ${peer.toFixed(2)} ms`;
  console.log(`${model.provider}: ${figures}, ratio ${(own / peer).toFixed(2)}`);
}
pidusage.clear();
