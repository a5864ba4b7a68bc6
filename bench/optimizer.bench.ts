// What `whetstone optimize` gains on a real model's held-out cases, and GEPA beside it. See docs/optimizer.md.
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { splitCases } from "@/lib/experiments/optimize/split-cases";
import { datasetPath, noDatasets } from "../test-support/datasets";
import { BINARY } from "../test-support/serve";
import { assistantTools } from "./support/assistant-tools";
import { installPythonPeer } from "./support/peers";
import { scratch } from "./support/scratch";

const { BENCH_BASE_URL: baseUrl, BENCH_GEPA_CALLS: gepaCalls } = process.env;
const { BENCH_SETS = "desk,travel,assistant", BENCH_SEEDS = "1,2,3" } = process.env;
if (!baseUrl || noDatasets) {
  console.log("optimizer: skipped, as BENCH_BASE_URL or WHETSTONE_DATASETS is not set");
  process.exit();
}

const folder = scratch();
const FLAGS = [
  ...`--model compatible:local --base-url ${baseUrl} --temperature 0 --max-output-tokens 96`.split(
    " ",
  ),
  ..."--first-step --keep-order --concurrency 16 --model-timeout 400 --json".split(" "),
];

function saved(name: string, text: string): string {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

/** Each command has a data folder of its own, so that no answer is cached from an earlier one. */
function whetstone(...words: string[]) {
  const env = { ...process.env, WHETSTONE_DATA_DIR: scratch() };
  const { stdout } = spawnSync(process.execPath, [BINARY, ...words], {
    env,
    encoding: "utf8",
    maxBuffer: 2 ** 28,
    stdio: ["ignore", "pipe", "inherit"],
  });
  return JSON.parse(stdout);
}

const assistant = assistantTools();
const SETS = {
  desk: ["tools/support-desk/tools.ts", "tools/support-desk/cases.jsonl"],
  travel: ["tools.json", "cases.jsonl"].map((name) => datasetPath(`toolsets/travel/${name}`)),
  assistant: [
    saved("assistant.json", JSON.stringify(assistant.tools)),
    saved("assistant.jsonl", assistant.cases.map((each) => JSON.stringify(each)).join("\n")),
  ],
};

function scoreOf({ before, after, cases, regressed, verdict }): string {
  return `${before.passed} to ${after.passed} of ${cases}, ${regressed.length ?? regressed} regressed, ${verdict}`;
}

function runGepa(tools: string, casesFile: string, seed: number): string {
  const lines = readFileSync(casesFile, "utf8").trim().split("\n");
  const cases = lines.map((line, at) => ({ id: `case-${at}`, ...JSON.parse(line) }));
  const { heldOut, ...seen } = splitCases(cases, seed);
  const job = {
    ...seen,
    tools: whetstone("convert", tools, "--target", "mcp", "--json").tools,
    eval: [process.execPath, BINARY, "eval", ...FLAGS],
    ...{ baseUrl, seed, calls: Number(gepaCalls) },
  };
  const python = join(installPythonPeer("gepa", "gepa==0.1.4"), "python");
  const env = { ...process.env, WHETSTONE_DATA_DIR: folder };
  execFileSync(python, ["bench/peers/gepa_search.py", saved("job.json", JSON.stringify(job))], {
    env,
    stdio: ["ignore", 2, 2],
  });
  const { edits, modelCalls } = JSON.parse(readFileSync(join(folder, "gepa-result.json"), "utf8"));
  if (edits.length === 0) return `no change found in ${modelCalls} calls`;
  const files = [
    "--cases",
    saved("held-out.json", JSON.stringify(heldOut)),
    "--edits",
    saved("edits.json", JSON.stringify(edits)),
  ];
  return `${scoreOf(whetstone("eval", tools, ...files, ...FLAGS).comparison)}, after a search of ${modelCalls} calls`;
}

for (const name of BENCH_SETS.split(",")) {
  const [tools, cases] = SETS[name];
  for (const seed of BENCH_SEEDS.split(",")) {
    if (gepaCalls) {
      console.log(`${name}, split ${seed}, GEPA: ${runGepa(tools, cases, Number(seed))}`);
      continue;
    }
    const found = whetstone("optimize", tools, "--cases", cases, "--seed", seed, ...FLAGS);
    const { comparison, settings, modelCalls, words, changes } = found;
    console.log(
      `${name}, split ${seed}, ${modelCalls} calls: ${comparison ? scoreOf(comparison) : words}`,
    );
    if (settings?.comparison) console.log(`  With settings: ${scoreOf(settings.comparison)}`);
    for (const { title } of [...changes, ...(settings?.changes ?? [])]) console.log(`  ${title}`);
  }
}
