// Every command as a whole process, on a usual input and on one ten times its size.
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { median } from "simple-statistics";
import { BINARY } from "@/test-support/serve";
import { LOST_PARCEL } from "@/test-support/transcripts";
import { scratch } from "./support/scratch";
import { casesFor, jsonSource, zodModule } from "./support/tool-sources";

const ROUNDS = Number(process.env.ROUNDS ?? 3);
const COMMANDS = [
  "--help",
  "convert tools.json --target openai",
  "convert tools.ts --target openai",
  "lint tools.ts",
  "lint tools.ts --pairs",
  "rank tools.ts --queries questions.txt",
  "run tools.ts --prompt orders",
  "diagnose transcripts.jsonl",
  "eval tools.ts --cases cases.jsonl",
  "optimize tools.ts --cases cases.jsonl",
  "reindex",
];

const lines = (items: unknown[]): string => items.map((item) => JSON.stringify(item)).join("\n");

function inputs(tools: number): string {
  const folder = scratch();
  const cases = casesFor(tools, 5);
  for (const [name, text] of Object.entries({
    "tools.ts": zodModule(tools),
    "tools.json": jsonSource(tools)[0].files[0].text,
    "cases.jsonl": lines(cases),
    "questions.txt": cases.map(({ prompt }) => prompt).join("\n"),
    "transcripts.jsonl": lines(Array(tools).fill(LOST_PARCEL)),
  })) {
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

function milliseconds(words: string[], cwd: string): number {
  const times = Array.from({ length: ROUNDS }, () => {
    const env = { WHETSTONE_DATA_DIR: cwd };
    const start = performance.now();
    const { status, stderr } = spawnSync(process.execPath, words, { cwd, env, maxBuffer: 2 ** 28 });
    if (status !== 0 && status !== 1) throw new Error(`${words.join(" ")}: ${stderr}`);
    return performance.now() - start;
  });
  return Math.round(median(times));
}

const sizes = [30, 300].map((tools) => ({ tools, folder: inputs(tools) }));
console.log(`Node alone: ${milliseconds(["-e", "0"], ".")} ms`);
for (const command of COMMANDS) {
  const words = [BINARY, ...command.split(" ")];
  const times = sizes.map(({ tools, folder }) => `${tools}: ${milliseconds(words, folder)} ms`);
  console.log(command.padEnd(40), times.join(", "));
}
