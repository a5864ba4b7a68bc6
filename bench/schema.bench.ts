// Reading, converting, validating and repairing, on the real catalogues and on calls that models wrote.
import { inventedParameters } from "@/lib/schema/invented-parameters";
import { repairArguments } from "@/lib/schema/repair";
import { convertTools } from "@/lib/schema/targets/convert";
import { validate } from "@/lib/schema/validate";
import { readDocument } from "@/lib/sources/documents/read-document";
import { noDatasets, readDataset } from "@/test-support/datasets";
import { bfclCalls } from "@/test-support/schema-data";

const REPEATS = 5;

/** `prepare` gives fresh input each time, so that nothing is remembered. */
function time<Input>(label: string, prepare: () => Input, work: (input: Input) => unknown): void {
  const times = Array.from({ length: REPEATS }, () => {
    const input = prepare();
    const usage = process.cpuUsage();
    work(input);
    return process.cpuUsage(usage).user / 1_000;
  });
  console.log(`schema, ${label}: CPU ${times.sort((a, b) => a - b)[REPEATS >> 1]?.toFixed(1)} ms`);
}

if (noDatasets) console.log("schema: skipped, since WHETSTONE_DATASETS is not set");
else {
  const { tools: real } = JSON.parse(readDataset("catalogues/github.json"));
  for (const count of [117, 1_170]) {
    const list = Array.from({ length: count }, (_, index) => ({
      ...real[index % real.length],
      name: `tool_${index}`,
    }));
    const file = { path: "tools.json", text: JSON.stringify(list, null, 2) };
    const read = () => readDocument(file, "main").tools;
    time(`read ${count} tools`, () => file, read);
    for (const target of ["openai", "openai-strict", "gemini"] as const) {
      time(`convert ${count} tools for ${target}`, read, (tools) => convertTools(tools, target));
    }
  }
  const calls = bfclCalls();
  for (const check of [validate, inventedParameters, repairArguments]) {
    time(
      `${check.name}, ${calls.length} calls`,
      () => calls,
      (all) => all.map((call) => check(call.schema, call.arguments)),
    );
  }
}
