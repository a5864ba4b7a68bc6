import type { ChildProcess } from "node:child_process";
import type { Socket } from "node:net";
import { deserializeMessage, type Transport } from "@modelcontextprotocol/client";
import { getDefaultEnvironment } from "@modelcontextprotocol/client/stdio";
import spawn from "cross-spawn";
import { onExit } from "signal-exit";
import { LIMITS } from "@/lib/domain/limits";
import type { CommandAddress } from "@/lib/domain/source";
import { isInputError } from "@/lib/utils/errors";
import { stringifyJson } from "@/lib/utils/json";
import { megabytes } from "@/lib/utils/phrases";
import { forClient, messageText } from "./exact-messages";

const GRACE_MS = 1_000;
const STDERR_KEPT = 600;
const HAS_GROUPS = process.platform !== "win32";

type ProcessTransport = Transport & {
  /** The MCP client recognises a stdio transport by these two fields. */
  pid?: number;
  stderr: null;
  /** How the process ended, with the end of its stderr. Undefined while it runs. */
  exitMessage: () => string | undefined;
};

const running = new Map<ChildProcess, Transport>();

function kill(child: ChildProcess, signal: NodeJS.Signals): void {
  try {
    if (HAS_GROUPS && child.pid) process.kill(-child.pid, signal);
    else child.kill(signal);
  } catch {
    // The process has already exited.
  }
}

process.on("beforeExit", () => {
  for (const transport of running.values()) void transport.close();
});
onExit(() => {
  for (const child of running.keys()) kill(child, "SIGKILL");
});

/**
 * The MCP client's stdio transport ends only the process that it started, often a launcher such as
 * npx. This one ends the whole process group, and lets Node exit while the server is idle.
 */
export function createProcessTransport({
  command,
  args,
  env,
  cwd,
}: CommandAddress): ProcessTransport {
  let line: Buffer[] = [];
  let lineBytes = 0;
  let child: ChildProcess | undefined;
  let closed = Promise.resolve();
  let stderrTail = "";
  let exitMessage: string | undefined;

  function fail(reason: string): void {
    exitMessage ??= reason;
    void transport.close();
  }

  function read(bytes: Buffer): void {
    for (let start = 0; start < bytes.length; ) {
      const chunk = bytes.subarray(start, bytes.indexOf("\n", start) + 1 || undefined);
      start += chunk.length;
      lineBytes += chunk.length;
      if (lineBytes <= LIMITS.resultBytes) line.push(chunk);
      else
        fail(`The MCP server sent a message over the limit of ${megabytes(LIMITS.resultBytes)}.`);
      if (chunk.includes("\n")) endLine();
    }
  }

  function endLine(): void {
    const bytes = Buffer.concat(line);
    line = [];
    lineBytes = 0;
    try {
      transport.onmessage?.(deserializeMessage(forClient(messageText(bytes))));
    } catch (error) {
      // Other lines that do not parse are ignored, since servers also print banners and logs.
      if (isInputError(error) && bytes.includes('"jsonrpc"')) fail(error.message);
    }
  }

  const transport: ProcessTransport = {
    pid: undefined,
    stderr: null,
    exitMessage: () => exitMessage,

    start: () =>
      new Promise((resolve, reject) => {
        const variables = { ...getDefaultEnvironment(), ...env } as NodeJS.ProcessEnv;
        const started = spawn(command, args, { cwd, env: variables, detached: HAS_GROUPS });
        child = started;
        running.set(started, transport);
        started.on("spawn", resolve).on("error", (error: NodeJS.ErrnoException) => {
          exitMessage ??=
            error.code === "ENOENT"
              ? `There is no command \`${command}\`${cwd ? `, or no folder ${cwd}` : ""}.`
              : `The MCP server could not be started (${error.code}).`;
          reject(error);
        });
        started.on("exit", () => {
          kill(started, "SIGKILL");
          // A process that left the group may still hold the pipes open.
          setTimeout(() => started.stdio.map((pipe) => pipe?.destroy()), GRACE_MS).unref();
        });
        closed = new Promise((done) => {
          started.on("close", (code, signal) => {
            running.delete(started);
            const how = signal ? `was ended by ${signal}` : `exited with status ${code}`;
            exitMessage ??= `The MCP server ${how}. ${stderrTail.trim()}`.trim();
            transport.onclose?.();
            done();
          });
        });
        started.stdin?.on("error", () => {});
        started.stdout?.on("data", read);
        started.stderr?.setEncoding("utf8").on("data", (text: string) => {
          const all = stderrTail + text;
          // Cut at the start of a word, because half of a secret could not be masked.
          stderrTail = all.length > STDERR_KEPT ? all.slice(-STDERR_KEPT).replace(/^\S*/, "") : all;
        });
        for (const handle of [started, ...started.stdio]) (handle as Socket | null)?.unref();
      }),

    async send(message) {
      child?.stdin?.write(`${stringifyJson(message)}\n`);
    },

    async close() {
      const target = child;
      if (!target || !running.has(target)) return;
      target.stdin?.end();
      const timers = [
        setTimeout(kill, GRACE_MS / 4, target, "SIGTERM"),
        setTimeout(kill, GRACE_MS, target, "SIGKILL"),
        // Keeps Node running until the child process has exited.
        setTimeout(() => {}, 10 * GRACE_MS),
      ];
      await closed;
      timers.forEach(clearTimeout);
    },
  };
  return transport;
}
