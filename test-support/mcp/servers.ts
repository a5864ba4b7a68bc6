import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { startHttpServer } from "../http-server";

const official = (name: string): string =>
  join(
    import.meta.dirname,
    `../../node_modules/@modelcontextprotocol/server-${name}/dist/index.js`,
  );

export const everything = { command: process.execPath, args: [official("everything")] };
export const filesystem = (folder: string) => ({
  command: process.execPath,
  args: [official("filesystem"), folder],
});
export const PYTHON_SERVER = join(import.meta.dirname, "python-server.py");

/** Behind a launcher, as a server that npx starts is. */
export const unruly = {
  command: process.execPath,
  args: [
    "-e",
    'child_process.spawn(process.execPath, [process.argv[1]], { stdio: "inherit" }).on("exit", process.exit)',
    join(import.meta.dirname, "unruly-server.mjs"),
  ],
};

/** A server over HTTP, of the newest revision or an old one, whose results the test writes. */
export function startScriptedServer(
  era: "new" | "old",
  resultOf: (method: string, params: Record<string, unknown>) => object,
) {
  return startHttpServer(({ url, body }, response) => {
    if (url !== "/mcp/") return response.writeHead(307, { location: "/mcp/" }).end();
    const { id, method, params = {} } = JSON.parse(body);
    if (id === undefined) return response.writeHead(202).end();
    if (era === "old" && method === "server/discover") return response.writeHead(400).end();
    const capabilities = { tools: {} };
    const serverInfo = { name: "scripted", version: "1" };
    const opening = {
      "server/discover": { supportedVersions: ["2026-07-28"], capabilities },
      initialize: { protocolVersion: "2025-06-18", capabilities, serverInfo },
    }[method as string];
    const envelope = era === "new" && { resultType: "complete", ttlMs: 0, cacheScope: "private" };
    const result = { ...envelope, ...(opening ?? resultOf(method, params)) };
    if ("busy" in result) return response.writeHead(429, { "retry-after": "7" }).end("Slow down");
    response.writeHead(200, { "content-type": "application/json" });
    return response.end(JSON.stringify({ jsonrpc: "2.0", id, result }));
  });
}

/** A process that has ended but that nobody has waited for counts as gone. */
export function isRunning(pid: number): boolean {
  try {
    return !/^Z/.test(execFileSync("ps", ["-o", "stat=", "-p", `${pid}`], { encoding: "utf8" }));
  } catch {
    return false;
  }
}
