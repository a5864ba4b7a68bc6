import { execFile } from "node:child_process";
import { BINARY } from "./serve";

type Ended = { status: unknown; stdout: string; stderr: string };

/** Runs the built command line, while this process goes on serving its mocks. */
export function command(words: string[], env: object = {}, cwd?: string): Promise<Ended> {
  return new Promise((resolve) => {
    execFile(
      process.execPath,
      [BINARY, ...words],
      { env: { ...env }, cwd },
      (error, stdout, stderr) => resolve({ status: error?.code ?? 0, stdout, stderr }),
    );
  });
}
