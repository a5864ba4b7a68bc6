import type { Socket } from "node:net";
import { deserializeMessage, type Transport } from "@modelcontextprotocol/client";
import { getDefaultEnvironment } from "@modelcontextprotocol/client/stdio";
import { LIMITS } from "@/lib/domain/limits";
import type { CommandAddress } from "@/lib/domain/source";
import { isInputError } from "@/lib/utils/errors";
import { stringifyJson } from "@/lib/utils/json";
import { megabytes } from "@/lib/utils/phrases";
import { type ProcessGroup, spawnGroup } from "@/lib/utils/process-group";
import { forClient, messageText } from "./exact-messages";

/** How long a server has to exit by itself once its input is closed. */
const EXIT_WAIT_MS = 250;

type ProcessTransport = Transport & {
  /** The MCP client recognises a stdio transport by these two fields. */
  pid?: number;
  stderr: null;
  /** How the process ended, with the end of its stderr. Undefined while it runs. */
  exitMessage: () => string | undefined;
};

const running = new Set<Transport>();

process.on("beforeExit", () => {
  for (const transport of running) void transport.close();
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
  let group: ProcessGroup | undefined;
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
        group = spawnGroup(command, args, { cwd, env: variables });
        const { child: started, closed, stderr } = group;
        running.add(transport);
        started.on("spawn", resolve).on("error", (error: NodeJS.ErrnoException) => {
          exitMessage ??=
            error.code === "ENOENT"
              ? `There is no command \`${command}\`${cwd ? `, or no folder ${cwd}` : ""}.`
              : `The MCP server could not be started (${error.code}).`;
          reject(error);
        });
        void closed.then((how) => {
          running.delete(transport);
          exitMessage ??= `The MCP server ${how}. ${stderr()}`.trim();
          transport.onclose?.();
        });
        started.stdout?.on("data", read);
        for (const handle of [started, ...started.stdio]) (handle as Socket | null)?.unref();
      }),

    async send(message) {
      group?.child.stdin?.write(`${stringifyJson(message)}\n`);
    },

    async close() {
      const stopped = group?.stop(EXIT_WAIT_MS);
      group?.child.stdin?.end();
      await stopped;
    },
  };
  return transport;
}
