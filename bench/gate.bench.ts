// How often the gate fails a build: in a seeded simulation, and through the command on a provider
// that answers wrongly at random. BUILDS sets how often the command runs for 20 cases; more cases run less often.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { seededRandom } from "../lib/utils/random";
import { command } from "../test-support/command";
import { startMockProvider } from "../test-support/mock-provider";
import { alike, type Chances, simulateGate } from "../test-support/simulate-gate";

const SIMULATED_BUILDS = 2_000;
const SIZES = process.env.CASES?.split(",").map(Number) ?? [20, 100, 500];
const CHANGES: Record<string, (cases: number) => Chances> = {
  "unchanged, each case at 90%": (cases) => alike(cases, 0.9),
  "one case breaks": (cases) => [...alike(1, 0.9, 0), ...alike(cases - 1, 0.9)],
  "unchanged, a fifth at 50%": (cases) => [...alike(cases / 5, 0.5), ...alike(cases * 0.8, 1)],
  "three cases fall to 10%": (cases) => [...alike(3, 0.9, 0.1), ...alike(cases - 3, 0.9)],
  "all fall to 80%": (cases) => alike(cases, 0.9, 0.8),
  "all fall to 70%": (cases) => alike(cases, 0.9, 0.7),
};
const percent = (share: number): string => `${(share * 100).toFixed(1)}%`;

async function blockedByCommand(chances: Chances, builds: number): Promise<number> {
  const random = seededRandom(1, chances.length);
  const provider = await startMockProvider(
    ({ prompt, text }) =>
      random() < chances[Number(prompt)][text.includes("Looks it up") ? "after" : "before"]
        ? { calls: [{ name: "find" }] }
        : { text: "No." },
    { checks: false },
  );
  const folder = mkdtempSync(join(tmpdir(), "whetstone-gate-"));
  const tools = (description: string): string =>
    JSON.stringify([{ name: "find", description, parameters: { type: "object" } }]);
  writeFileSync(join(folder, "old.json"), tools("Finds it"));
  writeFileSync(join(folder, "new.json"), tools("Looks it up"));
  writeFileSync(
    join(folder, "cases.csv"),
    `prompt,tool\n${chances.map((_, at) => `${at},find\n`).join("")}`,
  );
  const line = `eval new.json --cases cases.csv --against old.json --first-step --json --model compatible:m --base-url ${provider.url}`;
  let blocked = 0;
  for (let build = 0; build < builds; build++) {
    const env = { WHETSTONE_DATA_DIR: join(folder, `data-${build}`) };
    const { status, stdout, stderr } = await command(line.split(" "), env, folder);
    if (JSON.parse(stdout || "{}").status !== "completed") throw new Error(stdout + stderr);
    blocked += Number(status === 1);
  }
  await provider.close();
  rmSync(folder, { recursive: true });
  return blocked;
}

for (const cases of SIZES) {
  for (const [index, [name, chancesOf]] of Object.entries(CHANGES).entries()) {
    const simulated = await simulateGate(chancesOf(cases), SIMULATED_BUILDS);
    const builds = Math.ceil(
      (Number(process.env.BUILDS ?? 40) * Math.sqrt(20 / cases)) / 4 ** index,
    );
    const real = index < 2 && (await blockedByCommand(chancesOf(cases), builds));
    console.log(
      `${cases} cases, ${name}: ${percent(simulated.blocked)} fail (${percent(simulated.blockedAtOnce)} without asking again),`,
      `${percent(simulated.addedTrials)} more trials.${real === false ? "" : ` The command failed ${real} of ${builds}.`}`,
    );
  }
}
