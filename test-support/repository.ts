import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { command } from "./command";
import { tempFolder } from "./temp-folder";

/** A Git repository on the branch `main`, with a data folder of its own, for as long as the test lasts. */
export function makeRepository(files: Record<string, string>) {
  const root = tempFolder();
  const env = { PATH: process.env.PATH, WHETSTONE_DATA_DIR: tempFolder() };
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  const git = (...words: string[]) =>
    execFileSync("git", [...identity, ...words], { cwd: root, env, encoding: "utf8" });
  function write(changed: Record<string, string>) {
    for (const [path, text] of Object.entries(changed)) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), text);
    }
  }
  function commit(changed: Record<string, string> = {}) {
    write(changed);
    git("add", "--all");
    git("commit", "--quiet", "--message", "Change");
  }
  git("init", "--quiet", "--initial-branch", "main");
  commit(files);
  return {
    ...{ root, env, git, write, commit },
    read: (path: string) => readFileSync(join(root, path), "utf8"),
    whetstone: (line: string, more = {}) => command(line.split(" "), { ...env, ...more }, root),
  };
}
