import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { median } from "simple-statistics";
import { isolated } from "./peers";
import { scratch } from "./scratch";

const ROUNDS = Number(process.env.ROUNDS ?? 3);

export type Cost = { seconds: number; cpuSeconds: number; mebibytes: number };

/** Runs a command with an empty data folder, and throws unless it exits with 0. */
export async function timeProcess(node: string, words: string[], cwd: string): Promise<Cost> {
  const home = scratch();
  const began = performance.now();
  const child = spawn(node, words, { cwd, env: isolated(home) });
  const [output, errors, [status]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  const seconds = (performance.now() - began) / 1000;
  if (status !== 0) throw new Error(`${words.join(" ")} gave ${status}:\n${output}${errors}`);
  const usage = JSON.parse(readFileSync(join(home, "usage.json"), "utf8"));
  return {
    seconds,
    cpuSeconds: (usage.userCPUTime + usage.systemCPUTime) / 1e6,
    mebibytes: usage.maxRSS / 1024,
  };
}

/** Runs the contenders by turns, and prints each one's medians beside those of the first. */
export async function compareProcesses(
  title: string,
  contenders: Record<string, () => Promise<Cost>>,
): Promise<void> {
  const all = Object.entries(contenders).map(([name, run]) => ({ name, run, costs: [] as Cost[] }));
  for (let round = 0; round < ROUNDS; round++) {
    for (const { run, costs } of all) costs.push(await run());
  }
  console.log(`${title}, median of ${ROUNDS}`);
  for (const { name, costs } of all) {
    const [[seconds, speed], [cpu, thrift], [memory, share]] = (
      ["seconds", "cpuSeconds", "mebibytes"] as const
    ).map((field) => {
      const [first, own] = [all[0].costs, costs].map((each) =>
        median(each.map((cost) => cost[field])),
      );
      return [own, first / own];
    });
    console.log(
      `  ${name}: ${seconds.toFixed(2)} s (${speed.toFixed(1)} times as fast), ${cpu.toFixed(2)} s of CPU (${thrift.toFixed(1)}), ${memory.toFixed(0)} MiB (${(1 / share).toFixed(2)} of it)`,
    );
  }
}
