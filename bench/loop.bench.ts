// A tool loop from the request to its last event, stored, beside Mastra over HTTP. Both run the handlers in Node.
import { median } from "simple-statistics";
import { mastra, nativeWhetstone } from "./support/agents";
import { installPeer } from "./support/peers";
import { startProvider } from "./support/provider";

const model = { provider: "compatible", id: "mock", baseUrl: await startProvider() } as const;

for (const { tools, steps, warmUp, rounds } of [
  { tools: 30, steps: 10, warmUp: 10, rounds: 31 },
  { tools: 300, steps: 10, warmUp: 3, rounds: 11 },
  { tools: 30, steps: 100, warmUp: 1, rounds: 5 },
]) {
  const contenders = Object.entries({
    Mastra: await mastra(tools, model),
    [`Whetstone, Node ${process.versions.node}`]: await nativeWhetstone(tools, model),
    "Whetstone, Mastra's Node": await nativeWhetstone(tools, model, installPeer("mastra").node),
  }).map(([name, agent]) => ({ name, agent, times: [] as number[] }));
  try {
    for (let round = 0; round < warmUp + rounds; round++) {
      for (const { agent, times } of contenders) {
        const start = performance.now();
        await agent.run({ steps, callsAStep: 1, words: 0 });
        if (round >= warmUp) times.push(performance.now() - start);
      }
    }
  } finally {
    await Promise.all(contenders.map(({ agent }) => agent.close()));
  }
  console.log(`${steps} steps, ${tools} Zod tools, median of ${rounds}`);
  for (const { name, times } of contenders) {
    const ratio = (median(contenders[0].times) / median(times)).toFixed(1);
    console.log(`  ${name}: ${median(times).toFixed(0)} ms, ${ratio} times as fast`);
  }
}
