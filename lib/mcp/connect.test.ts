import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { serveForTest } from "@/test-support/real-tools";
import { tempFolder } from "@/test-support/temp-folder";
import { connect } from "./connect";

const PAGE = `<html>${"Welcome. ".repeat(500)}</html>`;

test.each([
  [200, "application/json", '{"status":"ok","items":[]}', "JSON that is not MCP's"],
  [200, "text/html", PAGE, "a web page"],
  [200, "text/plain", "pong", "text/plain"],
  [404, "text/html", PAGE, "HTTP 404"],
  [405, "text/html", PAGE, "HTTP 405"],
])(
  "says in a line that a URL which answers %i %s is no MCP server",
  async (status, type, body, what) => {
    const { origin } = await serveForTest((_, response) =>
      response.writeHead(status, { "content-type": type }).end(body),
    );
    await expect(connect({ url: origin, headers: {} }, { fetch, onClose() {} })).rejects.toThrow(
      `This URL is no MCP server: it answered with ${what}. Check its path, which is often /mcp.`,
    );
  },
);

// Windows is simulated. Its `taskkill /t` finds a process's children only while that process lives.
test("on Windows, ends the tree of a launcher that would exit as soon as its input closes", async () => {
  const folder = tempFolder();
  const log = join(folder, "log");
  const taskkill = join(folder, "taskkill");
  writeFileSync(taskkill, `#!/bin/sh\nkill -9 "$2" && echo "$@" >> "${log}"\n`);
  chmodSync(taskkill, 0o755);
  vi.stubEnv("PATH", folder + delimiter + process.env.PATH);
  // These are loaded first, so that only our own module takes this for Windows.
  await Promise.all([import("cross-spawn"), import("signal-exit")]);
  const platform = vi.spyOn(process, "platform", "get").mockReturnValue("win32");
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.resetModules();
  const { createProcessTransport } = await import("./process-transport");
  platform.mockRestore();

  const transport = createProcessTransport({ command: "cat", args: [], env: {} });
  await transport.start();
  await transport.close();
  expect(readFileSync(log, "utf8")).toMatch(/^\/pid \d+ \/t \/f\n$/);
});
