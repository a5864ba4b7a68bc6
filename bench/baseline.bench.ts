// This build beside another, in the built checkout that BASELINE names: `eval`, and a keystroke's way to findings.
import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { median } from "simple-statistics";
import { newProject } from "@/lib/domain/new-project";
import { clientOf } from "@/test-support/client";
import { BINARY, serve } from "@/test-support/serve";
import { compareProcesses, timeProcess } from "./support/processes";
import { scratch } from "./support/scratch";
import { casesFor, zodModule } from "./support/tool-sources";

const SIZES = (process.env.TOOLS ?? "30,300").split(",").map(Number);
const { BASELINE, WORK } = process.env;
const builds = Object.entries({
  ...(BASELINE && { Baseline: resolve(BASELINE, "bin/whetstone.js") }),
  "This build": BINARY,
});

/** What the module becomes after so many keystrokes, all in its first tool. */
const TYPING: Record<string, (module: string, keys: number) => string> = {
  description: (module, keys) => module.replace("Finds", `Finds${"s".repeat(keys)}`),
  schema: (module, keys) => module.replace("query:", `query${"s".repeat(keys)}:`),
};

async function evaluate(tools: number): Promise<void> {
  const folder = scratch();
  const cases = casesFor(tools, 5).map((each) => JSON.stringify(each));
  writeFileSync(join(folder, "tools.ts"), zodModule(tools));
  writeFileSync(join(folder, "cases.jsonl"), cases.join("\n"));
  const words = "eval tools.ts --cases cases.jsonl".split(" ");
  await compareProcesses(
    `eval, ${tools} Zod tools, ${cases.length} cases`,
    Object.fromEntries(
      builds.map(([name, binary]) => [
        name,
        () => timeProcess(process.execPath, [binary, ...words], folder),
      ]),
    ),
  );
}

/** Through the operation that the editor calls, without its debounce. */
async function keystrokes(): Promise<void> {
  const servers = await Promise.all(builds.map(([, binary]) => serve({}, [], binary)));
  try {
    for (const tools of SIZES) {
      for (const [place, type] of Object.entries(TYPING)) {
        const count = Math.max(3, Math.round(240 / Math.sqrt(tools)));
        const times = servers.map(() => [] as number[]);
        for (let keys = 1; keys <= count; keys++) {
          const files = [{ path: "tools.ts", text: type(zodModule(tools), keys) }];
          const project = newProject({
            name: "Bench",
            sources: [{ kind: "files", id: "bench", files }],
          });
          for (const [at, { url }] of servers.entries()) {
            const before = performance.now();
            const { edited } = JSON.parse(await clientOf(url).text("/api/analyze", project));
            times[at].push(performance.now() - before);
            if (edited.length !== tools) console.log(`Only ${edited.length} tools loaded.`);
          }
        }
        console.log(`A keystroke in a ${place}, ${tools} Zod tools, median of ${count}`);
        for (const [at, [name]] of builds.entries()) {
          const ratio = (median(times[0]) / median(times[at])).toFixed(1);
          console.log(`  ${name}: ${median(times[at]).toFixed(0)} ms, ${ratio} times as fast`);
        }
      }
    }
  } finally {
    await Promise.all(servers.map((server) => server.close()));
  }
}

if (WORK !== "keystroke") for (const tools of SIZES) await evaluate(tools);
if (WORK !== "eval") await keystrokes();
