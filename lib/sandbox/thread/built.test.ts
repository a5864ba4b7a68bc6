import { on } from "node:events";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { expect, onTestFinished, test } from "vitest";

test.each([
  ["in another folder", "a/folder/far/from/where/it/was/built".repeat(3), undefined],
  ["in another language", "app", "zh-Hant-TW-u-ca-chinese-nu-hanidec"],
])("the built memory runs %s", async (_, folder, language) => {
  const root = mkdtempSync(join(tmpdir(), "whetstone-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const part of ["package.json", "dist/sandbox"]) {
    cpSync(part, join(root, folder, part), { recursive: true });
  }
  const setLanguage = `Object.defineProperty(globalThis, "navigator", { value: ${JSON.stringify({ language })}, configurable: true })`;
  const worker = new Worker(join(root, folder, "dist/sandbox/worker.js"), {
    execArgv: ["--import", `data:text/javascript,${setLanguage}`],
  });
  onTestFinished(() => worker.terminate());

  const program = JSON.stringify({ modules: [], zod: 4 });
  const start = { key: "empty", program, libraries: ["zod4"] };
  worker.postMessage({ park: false, guest: { start }, envelopes: [] });
  for await (const [report] of on(worker, "message")) {
    if (report.type === "started") continue;
    expect(report.messages ?? report).toContainEqual(expect.objectContaining({ type: "loaded" }));
    break;
  }
});
