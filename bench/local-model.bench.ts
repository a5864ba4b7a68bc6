// What a real model scores, through `whetstone eval`. See docs/local-models.md.
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { seededRandom, shuffled } from "@/lib/utils/random";
import { noDatasets } from "../test-support/datasets";
import { BINARY } from "../test-support/serve";
import { metaToolQuestions } from "../test-support/tool-choice";
import { scratch } from "./support/scratch";

const { BENCH_MODEL: model, BENCH_CASES = "30" } = process.env;
const parts = (process.env.BENCH_PARTS ?? "guards,sizes").split(",");
if (!model || noDatasets) {
  console.log("local-model: skipped, as BENCH_MODEL or WHETSTONE_DATASETS is not set");
  process.exit();
}

const folder = scratch();
const DESK = "tools/support-desk/tools.ts";
const read = (name: string): string => readFileSync(`tools/support-desk/${name}`, "utf8");
const { system } = JSON.parse(read("example.json"));
const FLAGS = ["--system", system, "--keep-order", "--max-output-tokens", "96"];

function whetstone(...words: string[]) {
  const { stdout, status } = spawnSync(process.execPath, [BINARY, ...words, "--json"], {
    encoding: "utf8",
    maxBuffer: 2 ** 28,
    stdio: ["ignore", "pipe", "inherit"],
  });
  if (status === 2) process.exit(2);
  return JSON.parse(stdout);
}

function saved(name: string, value: unknown): string {
  writeFileSync(join(folder, name), JSON.stringify(value));
  return join(folder, name);
}

const mixed = <Item>(items: Item[]): Item[] => shuffled(items, seededRandom(1));

function measure(label: string, tools: string, cases: unknown[], ...flags: string[]): void {
  const start = performance.now();
  const file = saved("cases.json", cases);
  const outcome = whetstone("eval", tools, "--cases", file, "--model", model, ...FLAGS, ...flags);
  const failures: Record<string, number> = {};
  for (const { failure } of outcome.unpassed) failures[failure] = (failures[failure] ?? 0) + 1;
  const seconds = Math.round((performance.now() - start) / 1000);
  const notes = [JSON.stringify(failures), outcome.comparison?.words, ...outcome.errors];
  console.log(`${label}: ${outcome.passed} of ${outcome.cases} in ${seconds} s`, notes.join(" "));
}

const cases = mixed(
  read("cases.jsonl")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line)),
);
const sample = cases.slice(0, Number(BENCH_CASES));
console.log(model);

if (parts.includes("guards")) {
  for (const preset of ["naive", "hardened"]) {
    measure(`Whole runs, ${preset}`, DESK, sample, "--guards", preset, "--max-steps", "3");
  }
}

if (parts.includes("sizes")) {
  const five = mixed(whetstone("convert", DESK, "--target", "mcp").tools).slice(0, 5);
  const isAmong = ({ tool }) => five.some(({ name }) => name === tool);
  const answerable = cases.filter(({ expect }) => expect.length > 0 && expect.every(isAmong));
  const asked = answerable.slice(0, Number(BENCH_CASES));
  // Short ones, so that 117 fit in a small model's context.
  const padding = mixed(metaToolQuestions()[0].tools).map(({ name, description }) => ({
    name,
    description,
    inputSchema: { type: "object" },
  }));
  for (const size of [5, 30, 117]) {
    const tools = saved("tools.json", mixed([...five, ...padding.slice(0, size - 5)]));
    measure(`${size} tools`, tools, asked, "--first-step");
    // With five tools, a shortlist of five sends them all.
    if (size > 5) measure(`${size}, shortlist`, tools, asked, "--first-step", "--shortlist", "5");
  }
}
