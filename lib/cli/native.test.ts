import { spawn } from "node:child_process";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { command } from "@/test-support/command";
import { nodeProject } from "@/test-support/node-project";
import { BINARY } from "@/test-support/serve";

const ORDERS = `import { appendFileSync, readFileSync } from "node:fs"; import { z } from "zod";
export const get_order = { description: "Get an order by its id", inputSchema: z.object({ id: z.string() }),
  execute: async ({ id }) => ({ status: readFileSync(id + ".txt", "utf8"), apiKey: "sk-proj-Zq81mNv7TtLw02KxYb5Rc9Hd" }) };
export const send_refund = { description: "Send a refund", inputSchema: z.object({}),
  execute: async () => appendFileSync("refunds.log", "sent") };`;
const CASES = [
  { prompt: 'Get the order with the id "a1"', expect: [{ tool: "get_order" }] },
  { prompt: "Send a refund", expect: [{ tool: "send_refund" }] },
];

test("trials run only the reads in a folder, whose results then stand in for them without --native", async () => {
  const cwd = nodeProject({
    "src/tools.ts": ORDERS,
    "a1.txt": "shipped",
    "cases.json": JSON.stringify(CASES),
  });
  const whetstone = (...words) => command(words, { WHETSTONE_DATA_DIR: join(cwd, "data") }, cwd);
  const evaluated = await whetstone(
    ..."eval . --cases cases.json --native --read-only get_order --save-mocks mocks.json --json".split(
      " ",
    ),
  );
  expect(JSON.parse(evaluated.stdout)).toMatchObject({ cases: 2, mocked: 1 });
  expect(existsSync(join(cwd, "refunds.log"))).toBe(false);
  const saved = readFileSync(join(cwd, "mocks.json"), "utf8");
  expect(JSON.parse(saved)).toEqual({
    get_order: [
      { arguments: { id: "a1" }, result: { status: "shipped", apiKey: expect.any(String) } },
    ],
  });
  expect(saved).not.toContain("Zq81mNv7");

  rmSync(join(cwd, "a1.txt"));
  const ask = (prompt, ...more) => whetstone("run", "src/tools.ts", "--prompt", prompt, ...more);
  const [recorded, other, unmocked] = await Promise.all([
    ask(CASES[0].prompt, "--mocks", "mocks.json"),
    ask('Get the order with the id "b2"', "--mocks", "mocks.json"),
    ask("Send a refund"),
  ]);
  expect(recorded.stdout).toContain("shipped");
  expect(other.stdout).toContain("No result was recorded for these arguments");
  expect(unmocked.stdout).toMatch(/To run it for real.*--native/);
  expect(existsSync(join(cwd, "refunds.log"))).toBe(false);
});

test("code in an endless loop, and what it started, end when Whetstone is killed", async () => {
  const cwd = nodeProject({
    "tools.ts": `import { spawn } from "node:child_process"; import { writeFileSync } from "node:fs";
      export const spin = { description: "Spin", inputSchema: {}, execute() {
        const child = spawn(process.execPath, ["-e", "setTimeout(() => {}, 60_000)"]);
        writeFileSync("pids.json", JSON.stringify([process.pid, child.pid]));
        for (const end = Date.now() + 60_000; Date.now() < end; );
      } };`,
  });
  const words = [BINARY, "run", "tools.ts", "--native", "--prompt", "Spin"];
  const whetstone = spawn(process.execPath, words, { cwd, env: {} });
  const patiently = { timeout: 20_000 };
  const pids = await vi.waitFor(
    () => JSON.parse(readFileSync(join(cwd, "pids.json"), "utf8")),
    patiently,
  );
  whetstone.kill("SIGKILL");
  for (const pid of pids) await vi.waitFor(() => expect(isRunning(pid)).toBe(false), patiently);
});

/** In a container, nothing may collect a process that has ended. */
function isRunning(pid) {
  try {
    process.kill(pid, 0);
    return !existsSync("/proc") || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

test.each([
  [["serve", "--native"], {}, "Give its file or folder"],
  [
    ["serve", "tools.ts", "--native"],
    { WHETSTONE_ACCESS_TOKEN: "a".repeat(32) },
    "this machine alone",
  ],
])("%s is refused", async (words, env, cause) => {
  expect(await command(words, env)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(cause),
  });
});
