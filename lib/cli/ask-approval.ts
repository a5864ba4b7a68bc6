import { createInterface } from "node:readline/promises";
import pLimit from "p-limit";
import { oneLine } from "./terminal";

const oneAtATime = pLimit(1);

/** Asks whether a call may run. With nobody at a terminal to ask, it may not. */
export function askApproval(call: string, signal: AbortSignal): Promise<boolean> {
  return oneAtATime(async () => {
    if (!process.stdin.isTTY || !process.stderr.isTTY || signal.aborted) return false;
    // Not as a terminal, so that Ctrl-C stays a signal and cancels the run.
    const reader = createInterface({ input: process.stdin, terminal: false });
    process.stderr.write(`  Allow ${oneLine(call)}? [y/N] `);
    const answer = await new Promise<string>((resolve) => {
      reader.on("line", resolve).on("close", () => resolve(""));
      signal.addEventListener("abort", () => resolve(""));
    });
    reader.close();
    return /^y(es)?$/i.test(answer.trim());
  });
}
