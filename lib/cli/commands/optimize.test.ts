import { execFile, execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startMockProvider } from "@/test-support/mock-provider";
import { BINARY } from "@/test-support/serve";
import { tempFolder } from "@/test-support/temp-folder";
import { goodDescription, VAGUE_CASES, VAGUE_TOOLS } from "@/test-support/vague-tools";

function folderWith(tools = VAGUE_TOOLS, cases = VAGUE_CASES) {
  const cwd = tempFolder();
  mkdirSync(join(cwd, "src"));
  writeFileSync(join(cwd, "src/tools.json"), tools);
  writeFileSync(join(cwd, "cases.jsonl"), cases.map((each) => JSON.stringify(each)).join("\n"));
  return cwd;
}

function optimize(cwd, flags: string, env = {}) {
  const args = [
    BINARY,
    "optimize",
    "src/tools.json",
    "--cases",
    "cases.jsonl",
    ...flags.split(" "),
  ];
  return new Promise((resolve) =>
    execFile(
      process.execPath,
      args,
      { cwd, env: { WHETSTONE_DATA_DIR: cwd, ...env } },
      (error, stdout, stderr) => resolve({ code: error?.code ?? 0, stdout, stderr }),
    ),
  );
}

test("gives a verdict, edits and a patch that git applies to a file with a BOM and CRLF", async () => {
  const saved = `\uFEFF${VAGUE_TOOLS.replaceAll("\n", "\r\n")}`;
  const cwd = folderWith(saved);
  const { code, stdout } = await optimize(cwd, "--json");
  const { verdict, edits, patch } = JSON.parse(stdout);
  expect([code, verdict, edits.length]).toEqual([0, "better", 3]);

  const again = await optimize(cwd, "--patch out.diff");
  expect(again.stdout).toMatch(/Better: .* untested on an LLM\. Not a fresh test/);
  expect(readFileSync(join(cwd, "out.diff"), "utf8")).toBe(patch);

  execFileSync("git", ["apply", "out.diff"], { cwd, stdio: "pipe" });
  const expected = edits.reduce(
    (text, edit) => text.replace(`"${edit.was}"`, JSON.stringify(edit.text)),
    saved,
  );
  expect(readFileSync(join(cwd, "src/tools.json"), "utf8")).toBe(expected);
});

test("a rewriter at another endpoint never gets the tested model's key", async () => {
  const tested = await startMockProvider(() => ({ text: "No idea." }), { apiKey: "tested-key" });
  const rewriter = await startMockProvider(({ prompt }) => ({ text: goodDescription(prompt) }), {
    apiKey: "tested-key",
  });
  onTestFinished(async () => void (await Promise.all([tested.close(), rewriter.close()])));
  const { code, stdout } = await optimize(
    folderWith(),
    `--json --model compatible:a --base-url ${tested.url} --api-key-env KEY --rewriter compatible:b --rewriter-base-url ${rewriter.url}`,
    { KEY: "tested-key" },
  );
  expect(code).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({
    verdict: "inconclusive",
    status: "failed",
    edits: [],
    patch: "",
  });
  expect(JSON.parse(stdout).words).toContain("Incorrect API key provided: none");
});

test("too few cases is bad input", async () => {
  const { code, stderr } = await optimize(
    folderWith(VAGUE_TOOLS, VAGUE_CASES.slice(0, 5)),
    "--json",
  );
  expect([code, stderr]).toEqual([2, expect.stringContaining("Add 9 more")]);
});
