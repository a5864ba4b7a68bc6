import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { onTestFinished } from "vitest";
import type { SourceFile } from "@/lib/domain/source";

/** All that could end a string or a comment in TypeScript or Python. */
// biome-ignore lint/suspicious/noTemplateCurlyInString: it must stay text.
export const AWKWARD_TEXT = 'a "b" \'c\' """ `${d}` {e} */ \\ \\N{x} \n# f \u2028 $& é 🌊';

/** A Python that has the packages of templates/requirements.txt. */
export const python = process.env.WHETSTONE_PYTHON;

/** Writes the files to a folder that lasts for the test, with this project's packages as its own. */
export function writeFolder(files: SourceFile[]): string {
  const folder = mkdtempSync(join(tmpdir(), "whetstone-agent-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  symlinkSync(resolve("node_modules"), join(folder, "node_modules"));
  for (const { path, text } of files) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

export function runIn(cwd: string, command: string, args: string[], env = {}) {
  return new Promise<{ code: number | string; stdout: string; stderr: string }>((done) => {
    const options = { cwd, env: { PATH: process.env.PATH, ...env }, timeout: 50_000 };
    execFile(command, args, options, (error, stdout, stderr) =>
      done({ code: error ? (error.code ?? "killed") : 0, stdout, stderr }),
    );
  });
}

export function runAgent(files: SourceFile[], env = {}) {
  const folder = writeFolder(files);
  return files.some(({ path }) => path === "agent.py")
    ? runIn(folder, python ?? "", ["agent.py", "Go"], env)
    : runIn(folder, process.execPath, ["--import", "tsx", "agent.ts", "Go"], env);
}
