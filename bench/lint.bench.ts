// How long linting takes, on fresh specs each time, as after a keystroke.
import { readdirSync } from "node:fs";
import type { ToolSpec } from "@/lib/domain/tool";
import { lint } from "@/lib/lint/lint";
import { readDocument } from "@/lib/sources/documents/read-document";
import { datasetPath, noDatasets, readDataset } from "@/test-support/datasets";

const TOOLS_PER_ROW = 5_000;

/** The real catalogues, repeated under new names. Each copy is a look-alike, which is the hard case. */
function catalogueOf(count: number): ToolSpec[] {
  const real = readdirSync(datasetPath("catalogues")).flatMap(
    (path) => readDocument({ path, text: readDataset(`catalogues/${path}`) }, "main").tools,
  );
  return Array.from({ length: count }, (_, index) => {
    const tool = real[(index * 7) % real.length] as ToolSpec;
    const name = `${String.fromCharCode(97 + Math.floor(index / real.length)).repeat(3)}_${tool.name}`;
    return { ...tool, id: `${name}${index}`, name };
  });
}

if (noDatasets) console.log("lint: skipped, since WHETSTONE_DATASETS is not set");
for (const count of noDatasets ? [] : [30, 1_000, 5_000]) {
  const specs = catalogueOf(count);
  for (const target of [undefined, "openai-strict"] as const) {
    const times: { wall: number; cpu: number }[] = [];
    for (let repeat = 0; repeat < Math.ceil(TOOLS_PER_ROW / count); repeat++) {
      const tools = structuredClone(specs);
      const [started, usage] = [performance.now(), process.cpuUsage()];
      await lint({ tools, sources: [], target, off: [] });
      times.push({ wall: performance.now() - started, cpu: process.cpuUsage(usage).user / 1_000 });
    }
    const median = (key: "wall" | "cpu"): string =>
      `${times
        .map((time) => time[key])
        .sort((a, b) => a - b)
        [times.length >> 1]?.toFixed(1)} ms`;
    console.log(
      `lint, ${count} tools, ${target ?? "no target"}: ${median("wall")} (CPU ${median("cpu")})`,
    );
  }
}
