// What `whetstone watch` adds to a request, beside Portkey's gateway and LiteLLM's proxy. They take
// turns on the same work. Only Whetstone stores anything, and its clock stops once all is stored.
import { loadavg } from "node:os";
import pidusage from "pidusage";
import { mean, median } from "simple-statistics";
import { installPeer } from "./support/peers";
import { playTurn } from "./support/play-agent";
import { startProvider } from "./support/provider";
import { type Contender, startLiteLlm, startPortkey, startRecorder } from "./support/proxies";

const ROUNDS = Number(process.env.ROUNDS ?? 3);
const STEPS = 4;
const AT_ONCE = 16;
const ALONE_MS = 1_000;
const BUSY_MS = 2_500;
/** Node needs a few thousand requests to compile its hot code. */
const WARM_UP = { requests: 4_000, rounds: 5 };

type Figures = { medianMs: number; meanMs: number; requestsASecond: number; cpuMs: number };

const turnsPlayed = new Map<Contender, number>();

/** Keeps this many agents busy for a while. */
async function load(
  proxy: Contender,
  stream: boolean,
  agents: number,
  ms: number,
): Promise<Figures> {
  const cpuTime = async (): Promise<number> => (proxy.pid ? (await pidusage(proxy.pid)).ctime : 0);
  const cpuBefore = await cpuTime();
  const began = performance.now();
  const latencies: number[] = [];
  async function agent(): Promise<void> {
    while (performance.now() < began + ms) {
      for (const step of await playTurn(proxy, STEPS, stream)) latencies.push(step.ms);
    }
  }
  await Promise.all(Array.from({ length: agents }, agent));
  const turns = (turnsPlayed.get(proxy) ?? 0) + latencies.length / STEPS;
  turnsPlayed.set(proxy, turns);
  await proxy.stored?.(turns);
  return {
    meanMs: mean(latencies),
    medianMs: median(latencies),
    requestsASecond: latencies.length / ((performance.now() - began) / 1000),
    cpuMs: ((await cpuTime()) - cpuBefore) / latencies.length,
  };
}

async function warmUp(proxy: Contender, stream: boolean): Promise<void> {
  for (let round = 0; round < WARM_UP.rounds; round++) {
    await load(proxy, stream, AT_ONCE, BUSY_MS);
    if ((turnsPlayed.get(proxy) ?? 0) * STEPS >= WARM_UP.requests) return;
  }
}

async function compare(proxies: Map<string, Contender>, stream: boolean): Promise<void> {
  const rounds: { name: string; alone: Figures; busy: Figures }[] = [];
  for (const proxy of proxies.values()) await warmUp(proxy, stream);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, proxy] of proxies) {
      const alone = await load(proxy, stream, 1, ALONE_MS);
      rounds.push({ name, alone, busy: await load(proxy, stream, AT_ONCE, BUSY_MS) });
    }
  }
  const middle = (name: string, how: "alone" | "busy", field: keyof Figures): number =>
    median(rounds.filter((round) => round.name === name).map((round) => round[how][field]));
  const added = (name: string, field: keyof Figures): string =>
    (middle(name, "alone", field) - middle("direct", "alone", field)).toFixed(2);
  console.log(`${stream ? "Streamed" : "Not streamed"}, load average ${loadavg()[0]}`);
  console.table(
    [...proxies.keys()].map((name) => ({
      name,
      "added ms, median": added(name, "medianMs"),
      "added ms, mean": added(name, "meanMs"),
      "requests a second": middle(name, "busy", "requestsASecond").toFixed(0),
      "CPU ms a request": middle(name, "busy", "cpuMs").toFixed(2),
    })),
  );
}

const provider = await startProvider();
const proxies = new Map<string, Contender>([["direct", { url: provider }]]);
try {
  proxies.set("Whetstone", await startRecorder(provider));
  proxies.set("Whetstone, Node 24", await startRecorder(provider, installPeer("portkey").node));
  proxies.set("Portkey", await startPortkey(provider));
  proxies.set("LiteLLM", await startLiteLlm(provider));
  for (const stream of [false, true]) await compare(proxies, stream);
} finally {
  for (const proxy of proxies.values()) await proxy.close?.();
  pidusage.clear();
}
