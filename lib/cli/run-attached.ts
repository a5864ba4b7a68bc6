import { once } from "node:events";
import { constants } from "node:os";
import { isatty } from "node:tty";
import spawn from "cross-spawn";
import type { Environment } from "@/lib/server/config";

/** How a command ended: with a status or by a signal. `wasStopped` is whether this process got a signal. */
export type Exit = { status: number | null; signal: NodeJS.Signals | null; wasStopped?: boolean };

const PASSED_SIGNALS = ["SIGINT", "SIGQUIT", "SIGTERM", "SIGHUP", "SIGUSR2"] as const;
/** A terminal sends these to the command itself, which must not get them twice. */
const KEYBOARD_SIGNALS: string[] = ["SIGINT", "SIGQUIT"];

/** Runs a command that has this process's standard streams and gets its signals. */
export async function runAttached([name = "", ...args]: string[], env: Environment): Promise<Exit> {
  const child = spawn(name, args, { stdio: "inherit", env: env as NodeJS.ProcessEnv });
  const isInTerminal = [0, 1, 2].some(isatty);
  let wasStopped = false;
  for (const signal of PASSED_SIGNALS) {
    process.on(signal, () => {
      wasStopped = true;
      if (!(isInTerminal && KEYBOARD_SIGNALS.includes(signal))) child.kill(signal);
    });
  }
  try {
    const [status, signal] = await once(child, "exit");
    return { status, signal, wasStopped };
  } catch (error) {
    // The statuses that a shell gives.
    const isMissing = (error as NodeJS.ErrnoException).code === "ENOENT";
    console.error(`error: ${name}: ${isMissing ? "command not found" : "it cannot be run"}.`);
    return { status: isMissing ? 127 : 126, signal: null };
  }
}

export function nextSignal(): Promise<unknown> {
  return Promise.race(PASSED_SIGNALS.map((signal) => once(process, signal)));
}

/** Ends this process in the way that the command ended. */
export function exitAs({ status, signal }: Exit): void {
  if (signal) process.removeAllListeners(signal).kill(process.pid, signal);
  // Node ignores some signals, such as SIGPIPE.
  process.exit(status ?? 128 + constants.signals[signal ?? "SIGTERM"]);
}
