// Runs every file in bench/ that ends in .bench.ts, or those named: npm run bench -- lint
import { readdirSync } from "node:fs";
import { run } from "./shell.mjs";
import { buildIfNeeded, installIfNeeded } from "./up-to-date.mjs";

installIfNeeded();
buildIfNeeded();
const wanted = process.argv.slice(2);
for (const file of readdirSync("bench")) {
  const name = file.match(/^([\w-]+)\.bench\.ts$/)?.[1];
  if (name && (wanted.length === 0 || wanted.includes(name))) run(`npx tsx bench/${file}`);
}
