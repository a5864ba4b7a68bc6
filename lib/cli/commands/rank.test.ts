import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BINARY } from "@/test-support/serve";
import { tempFolder } from "@/test-support/temp-folder";

function rank(questions: string, ...flags: string[]) {
  const queries = join(tempFolder(), "questions.txt");
  writeFileSync(queries, questions);
  const command = [BINARY, "rank", "tools/starter/tools.ts", "--queries", queries, ...flags];
  return spawnSync(process.execPath, command, { encoding: "utf8" });
}

test("ranks each line, however the file was saved", () => {
  const { status, stdout } = rank(
    "\uFEFFIs it cold?\r\n\r\n  Exchange rate \r\n",
    "--top",
    "1",
    "--json",
  );
  expect(status).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject([
    { query: "Is it cold?", tools: ["get_weather"] },
    { query: "Exchange rate", tools: ["convert_currency"] },
  ]);
});

test("prints scores for people", () => {
  expect(rank("Remind me").stdout).toMatch(/^Remind me\n +\d+\.\d\d {2}create_reminder\n/);
});

test("refuses an empty file and a count of zero", () => {
  expect(rank("\n")).toMatchObject({ status: 2, stderr: expect.stringContaining("is empty") });
  expect(rank("Hi", "--top", "0")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("--top"),
  });
});
