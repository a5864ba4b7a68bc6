import type { ChildProcess, SpawnOptions } from "node:child_process";
import spawn from "cross-spawn";
import { onExit } from "signal-exit";

const HAS_GROUPS = process.platform !== "win32";
const STDERR_KEPT = 8_000;
const STDERR_QUOTED = 600;
/** In a JavaScript stack trace, these lines follow the message and would crowd it out. */
const STACK_FRAME = /^ {2,8}at .*\n/gm;
const GRACE_MS = 1_000;

/** A child process, together with every process that it starts. */
export type ProcessGroup = {
  child: ChildProcess;
  /** The end of what it has written to standard error, without stack frames. */
  stderr: () => string;
  /** Resolves when the group has ended, with the words for it, such as "exited with status 1". */
  closed: Promise<string>;
  /** Sends SIGTERM after `delayMs`, and SIGKILL if the group is still there a second from now. On Windows it ends at once. */
  stop: (delayMs?: number) => Promise<void>;
};

const running = new Set<ChildProcess>();

/** Cuts at the start of a word, because half of a secret could not be masked. */
function endOf(text: string, length: number): string {
  return text.length > length ? text.slice(-length).replace(/^\S*/, "") : text;
}

function kill(child: ChildProcess, signal: NodeJS.Signals): void {
  try {
    if (!child.pid) return;
    if (HAS_GROUPS) process.kill(-child.pid, signal);
    else spawn.sync("taskkill", ["/pid", String(child.pid), "/t", "/f"]);
  } catch {
    // The process has already exited.
  }
}

onExit(() => {
  for (const child of running) kill(child, "SIGKILL");
});

/** The whole group ends when its first process does, and also when this process does. */
export function spawnGroup(command: string, args: string[], options: SpawnOptions): ProcessGroup {
  const child = spawn(command, args, { ...options, detached: HAS_GROUPS });
  running.add(child);
  let stderr = "";
  // The child may exit without reading its input.
  child.stdin?.on("error", () => {});
  child.stderr?.setEncoding("utf8").on("data", (text: string) => {
    stderr = endOf(stderr + text, STDERR_KEPT);
  });
  child.on("exit", () => {
    if (HAS_GROUPS) kill(child, "SIGKILL");
    // A process that left the group may still hold the pipes open.
    setTimeout(() => child.stdio.map((pipe) => pipe?.destroy()), GRACE_MS).unref();
  });
  const closed = new Promise<string>((resolve) => {
    child.on("close", (code, signal) => {
      running.delete(child);
      resolve(signal ? `was ended by ${signal}` : `exited with status ${code}`);
    });
  });

  async function stop(delayMs = 0): Promise<void> {
    if (!running.has(child)) return;
    // Windows finds the tree through its first process, so it is ended before that can exit by itself.
    if (!HAS_GROUPS) kill(child, "SIGKILL");
    const timers = [
      setTimeout(kill, delayMs, child, "SIGTERM"),
      setTimeout(kill, GRACE_MS, child, "SIGKILL"),
      // Keeps Node running until the child process has exited.
      setTimeout(() => {}, 10 * GRACE_MS),
    ];
    await closed;
    timers.forEach(clearTimeout);
  }
  return {
    child,
    closed,
    stop,
    stderr: () => endOf(stderr.replace(STACK_FRAME, ""), STDERR_QUOTED).trim(),
  };
}
