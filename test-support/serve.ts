import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const BINARY = join(import.meta.dirname, "../bin/whetstone.js");

export type Served = {
  url: string;
  dataDir: string;
  pid: number | undefined;
  /** All that the server has printed. */
  output: () => string;
  /** Ends the process and leaves its data. */
  kill: (signal?: NodeJS.Signals) => Promise<number | null>;
  /** Ends the process and deletes its data. */
  close: () => Promise<void>;
};

/** Starts a server, whose address is what `ready` finds in its output. */
export async function launch(
  words: string[],
  env: Record<string, string>,
  ready: RegExp,
  node = process.execPath,
): Promise<Served> {
  const dataDir = env.WHETSTONE_DATA_DIR ?? mkdtempSync(join(tmpdir(), "whetstone-"));
  const child = spawn(node, words, {
    env: { PATH: process.env.PATH, PORT: "0", WHETSTONE_DATA_DIR: dataDir, ...env },
  });
  const exited = once(child, "close");
  let output = "";
  const url = await new Promise<string>((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (chunk) => {
        output += chunk;
        const found = output.match(ready)?.[1];
        if (found) resolve(found);
      });
    }
    exited.then(() => reject(new Error(`The server did not start:\n${output}`)));
  });

  async function kill(signal: NodeJS.Signals = "SIGTERM"): Promise<number | null> {
    child.kill(signal);
    return (await exited)[0];
  }
  async function close(): Promise<void> {
    await kill();
    rmSync(dataDir, { recursive: true, force: true });
  }
  return { url, dataDir, pid: child.pid, output: () => output, kill, close };
}

/** Starts the built server on a free port, with a fresh data folder and none of this shell's keys. */
export function serve(
  env: Record<string, string> = {},
  flags: string[] = [],
  binary = BINARY,
  node = process.execPath,
): Promise<Served> {
  return launch([binary, "serve", ...flags], env, /Whetstone is at (\S+)\n/, node);
}

export function startWorker(
  env: Record<string, string>,
  binary = BINARY,
): Promise<Omit<Served, "url">> {
  return launch([binary, "worker"], env, /(ready)/);
}
