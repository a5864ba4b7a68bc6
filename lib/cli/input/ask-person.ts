import { createInterface } from "node:readline/promises";
import pLimit from "p-limit";
import type { HandlerReply } from "@/lib/domain/toolbox";
import { fromText } from "@/lib/utils/json";
import { oneLine } from "../output/terminal";

const oneAtATime = pLimit(1);

export const hasPerson = (): boolean => Boolean(process.stdin.isTTY && process.stderr.isTTY);

function ask(question: string, signal: AbortSignal): Promise<string> {
  return oneAtATime(async () => {
    if (!hasPerson() || signal.aborted) return "";
    // Not as a terminal, so that Ctrl-C stays a signal and cancels the run.
    const reader = createInterface({ input: process.stdin, terminal: false });
    process.stderr.write(`  ${question} `);
    const answer = await new Promise<string>((resolve) => {
      reader.on("line", resolve).on("close", () => resolve(""));
      signal.addEventListener("abort", () => resolve(""));
    });
    reader.close();
    return answer.trim();
  });
}

/** Asks whether a call may run. With nobody at a terminal to ask, it may not. */
export async function askApproval(call: string, signal: AbortSignal): Promise<boolean> {
  return /^y(es)?$/i.test(await ask(`Allow ${oneLine(call)}? [y/N]`, signal));
}

export async function askForResult(call: string, signal: AbortSignal): Promise<HandlerReply> {
  return { ok: true, value: fromText(await ask(`Result of ${oneLine(call)}:`, signal)) };
}
