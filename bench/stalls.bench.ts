// For the largest inputs that the limits allow: the longest time that other requests have to wait.
import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import { stringify } from "yaml";
import { newProject } from "../lib/domain/new-project";
import type { Source } from "../lib/domain/source";
import { readConfig } from "../lib/server/config";
import { createWhetstone, type Whetstone } from "../lib/server/whetstone";
import { messageOf } from "../lib/utils/errors";
import { startWorkerThreads } from "../lib/utils/event-loop";
import { calls, says, user } from "../test-support/transcripts";
import { scratch } from "./support/scratch";
import { jsonSource, zodModule } from "./support/tool-sources";

const MB = 2 ** 20;

function sourceOf(path: string, text: string): Source[] {
  return [{ kind: "files", id: "bench", files: [{ path, text }] }];
}

/** Thirty tools, and ordinary functions up to that size. */
function typeScriptOf(megabytes: number): Source[] {
  const helper = (index: number): string =>
    `export function total${index}(items: { price: number }[]): number {\n  return items.reduce((sum, { price }) => sum + price * ${index}, 0);\n}\n`;
  const count = Math.floor((megabytes * MB) / helper(99_999).length);
  const helpers = Array.from({ length: count }, (_, index) => helper(index));
  return sourceOf("tools.ts", `${zodModule(30)}\n${helpers.join("")}`);
}

function pasting(sources: Source[]): (whetstone: Whetstone) => Promise<string> {
  return async ({ projects, api }) => {
    const project = newProject({ name: "Large", sources });
    await projects.create(project);
    const { tools, problems } = await api.tools.analyze(project);
    return `${tools.length} tools${problems[0] ? `; ${problems[0].message}` : ""}`;
  };
}

function importing(messages: object[]): (whetstone: Whetstone) => Promise<string> {
  const file = Buffer.from(messages.map((message) => JSON.stringify(message)).join("\n"));
  return async ({ api }) => {
    const report = await api.transcripts.import({ body: new Blob([file]).stream() });
    return `${report.calls} calls`;
  };
}

const WORK = {
  "7.9 MB of TypeScript": () => pasting(typeScriptOf(7.9)),
  "25 MB of TypeScript": () => pasting(typeScriptOf(25)),
  "1 MB of YAML": () =>
    pasting(sourceOf("tools.yaml", stringify(JSON.parse(jsonSource(2_000)[0].files[0].text)))),
  "5,000 tools": () => pasting(jsonSource(5_000)),
  "99,996 messages": () =>
    importing(
      Array.from({ length: 24_999 }, (_, id) => [
        user(`Where is order ${id}?`),
        ...calls("get_order", { id }, { id, status: "shipped" }),
        says("It has shipped."),
      ]).flat(),
    ),
};

await startWorkerThreads();
for (const [name, prepare] of Object.entries(WORK)) {
  if (!name.includes(process.argv[2] ?? "")) continue;
  const whetstone = await createWhetstone(readConfig({}, { WHETSTONE_DATA_DIR: scratch() }));
  const work = prepare();
  const stalls = monitorEventLoopDelay();
  stalls.enable();
  await sleep(50);
  const began = performance.now();
  const outcome = await work(whetstone).catch(messageOf);
  const seconds = ((performance.now() - began) / 1000).toFixed(1);
  await sleep(50);
  console.log(
    `${name}: ${seconds} s, longest stall ${Math.round(stalls.max / 1e6)} ms (${outcome})`,
  );
  await whetstone.close();
}
