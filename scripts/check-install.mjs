// Installs Whetstone outside the checkout, from a tarball and from a git URL, and uses each copy.
// Given what `npm install` takes, it checks that instead. The git URL gives what is committed.
// It builds twice, so `npm test` leaves it out.
import assert from "node:assert/strict";
import { execFile, execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { startMockProvider } from "../test-support/mock-provider.ts";
import { serve } from "../test-support/serve";

const scratch = mkdtempSync(join(tmpdir(), "whetstone-install-"));
// Without what `npm run` adds, which a user's shell does not have.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(registry|cache)$)/.test(name)),
);
const npm = (words, cwd) => execFileSync("npm", words, { cwd, env, stdio: "inherit" });

const SOURCES = {
  tarball() {
    npm(["pack", "--loglevel=warn", "--pack-destination", scratch]);
    return join(
      scratch,
      readdirSync(scratch).find((name) => name.endsWith(".tgz")),
    );
  },
  git: () => `git+${pathToFileURL(resolve("."))}`,
};

const TRANSCRIPT = [
  { role: "user", content: "Hello" },
  { role: "assistant", content: "Hello" },
];
const NATIVE_TOOL = `import { platform } from "node:os";
export const get_platform = { description: "Get the platform", inputSchema: {}, execute: (): string => platform() };`;
/** Each command with its arguments, and the exit statuses that show that it loaded and ran. */
const COMMANDS = {
  run: [["tools.ts", "--prompt", "What is the weather in Oslo?", "--json"], [0]],
  convert: [["tools.ts", "--target", "gemini", "--json"], [0]],
  lint: [["tools.ts", "--json"], [0]],
  rank: [["tools.ts", "--queries", "queries.txt", "--json"], [0]],
  eval: [["tools.ts", "--cases", "cases.jsonl", "--json"], [0]],
  optimize: [
    ["tools.ts", "--cases", "cases.jsonl", "--rounds", "1", "--json"],
    [0, 1],
  ],
  diagnose: [["transcript.json", "--json"], [0]],
};

function checkCommands(binary, cwd) {
  const whetstone = (words, more) =>
    spawnSync(binary, words, {
      cwd,
      encoding: "utf8",
      env: { ...env, WHETSTONE_DATA_DIR: "data", ...more },
    });
  for (const [name, [words, statuses]] of Object.entries(COMMANDS)) {
    const { status, stdout, stderr } = whetstone([name, ...words]);
    assert.ok(statuses.includes(status), `${name} ended with ${status}: ${stderr}`);
    JSON.parse(stdout);
  }
  const native = whetstone([
    "run",
    "native.ts",
    "--native",
    "--prompt",
    "Which platform?",
    "--json",
  ]);
  assert.match(JSON.parse(native.stdout).answer, new RegExp(process.platform), native.stderr);
  // A socket in a folder that has none: the drivers load, and find no server.
  const DATABASE_URL = `postgres:///none?host=${encodeURIComponent(cwd)}`;
  for (const name of ["worker", "move-data"]) {
    assert.match(whetstone([name], { DATABASE_URL }).stderr, /does not answer/, name);
  }
}

const AGENT = `await fetch(process.env.OPENAI_BASE_URL + "/chat/completions", {
  method: "POST",
  headers: { authorization: "Bearer key", "content-type": "application/json" },
  body: JSON.stringify({ model: "mock-small", messages: [{ role: "user", content: "Is this recorded?" }] }),
}).then((reply) => reply.text());`;

async function checkWatch(binary, cwd) {
  const provider = await startMockProvider([{ text: "Yes." }]);
  const options = {
    cwd,
    env: { ...env, WHETSTONE_DATA_DIR: "data", OPENAI_BASE_URL: provider.url },
  };
  const whetstone = (...words) => promisify(execFile)(binary, words, options);
  try {
    writeFileSync(join(cwd, "agent.mjs"), AGENT);
    await whetstone("watch", "--", process.execPath, "agent.mjs");
    assert.match((await whetstone("runs")).stdout, /Is this recorded\?/);
  } finally {
    await provider.close();
  }
}

async function checkMcp(command, cwd) {
  const client = new Client({ name: "check-install", version: "1" });
  const server = {
    command,
    args: ["mcp", "tools.ts"],
    cwd,
    env: { ...env, WHETSTONE_DATA_DIR: "data" },
  };
  await client.connect(new StdioClientTransport(server));
  try {
    const reply = await client.callTool({ name: "lint_tools", arguments: {} });
    assert.ok(!reply.isError, JSON.stringify(reply));
  } finally {
    await client.close();
  }
}

async function checkApp(binary, cwd) {
  const server = await serve({}, [join(cwd, "tools.ts")], binary);
  try {
    const response = await fetch(server.url);
    const page = await response.text();
    assert.match(page, /Following/);
    const assets = new Set(page.match(/\/_next\/static\/[\w./~-]+/g));
    assert.ok(assets.size > 0);
    const screens = ["/runs", "/cases", "/experiments"].map((path) => response.url + path);
    for (const url of [
      ...assets,
      ...screens,
      "/settings",
      "/icon.svg",
      "/robots.txt",
      "/api/openapi.json",
    ]) {
      assert.equal((await fetch(new URL(url, server.url))).status, 200, url);
    }
    assert.doesNotMatch(server.output(), /error/i);
  } finally {
    await server.close();
  }
}

try {
  for (const source of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SOURCES)) {
    const cwd = mkdtempSync(join(scratch, "project-"));
    writeFileSync(join(cwd, "package.json"), "{}");
    npm(
      ["install", "--engine-strict", "--no-audit", "--no-fund", SOURCES[source]?.() ?? source],
      cwd,
    );
    cpSync("tools/starter", cwd, { recursive: true });
    writeFileSync(join(cwd, "native.ts"), NATIVE_TOOL);
    writeFileSync(join(cwd, "queries.txt"), "What is the weather?\n");
    writeFileSync(join(cwd, "transcript.json"), JSON.stringify(TRANSCRIPT));
    const binary = join(cwd, "node_modules", ".bin", "whetstone");
    const licences = join(cwd, "node_modules/whetstone/dist/third-party-licences.txt");
    assert.match(readFileSync(licences, "utf8"), /^zod \d/m);
    checkCommands(binary, cwd);
    await checkWatch(binary, cwd);
    await checkMcp(binary, cwd);
    await checkApp(binary, cwd);
    console.log(`Installed from ${source}: every command runs, and the app is served.`);
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
