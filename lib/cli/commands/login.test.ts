import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { command } from "@/test-support/command";
import { startOAuthServer } from "@/test-support/mcp/oauth-server";
import { BINARY } from "@/test-support/serve";
import { tempFolder } from "@/test-support/temp-folder";

test("a command uses and refreshes the sign-in that `login` stored", async () => {
  const hosted = await startOAuthServer();
  onTestFinished(hosted.close);
  const folder = realpathSync(tempFolder());
  const env = { WHETSTONE_DATA_DIR: join(folder, "data") };
  mkdirSync(join(folder, ".vscode"));
  const file = join(folder, ".vscode", "mcp.json");
  const headers = { "X-Project": `\${workspaceFolderBasename}` };
  writeFileSync(file, JSON.stringify({ servers: { hosted: { url: hosted.url, headers } } }));
  const convert = () => command(["convert", file, "--target", "mcp"], env);
  expect((await convert()).stderr).toContain(`Run \`whetstone login ${hosted.url}\``);

  const login = spawn(process.execPath, [BINARY, "login", hosted.url], { env });
  onTestFinished(() => void login.kill());
  const exit = once(login, "exit");
  const [page] = await once(login.stdout, "data");
  expect(await (await fetch(String(page))).text()).toContain("Signed in");
  expect(await exit).toEqual([0, null]);
  const [token] = hosted.provider.tokens.keys();
  for (const name of ["whetstone.db", "whetstone.db-wal"]) {
    const path = join(env.WHETSTONE_DATA_DIR, name);
    if (existsSync(path)) expect(readFileSync(path, "latin1")).not.toContain(token);
  }

  hosted.expireTokens();
  expect(JSON.parse((await convert()).stdout)).toMatchObject([{ name: "whoami" }]);
  expect(hosted.provider.refreshes).toBe(1);
  expect((await command(["logout", hosted.url], env)).stderr).toContain("Signed out");
}, 90_000);
