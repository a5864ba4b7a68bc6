// Peers are installed once, with the newer Node that they need, in the system's temporary folder.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const PACKAGES = {
  promptfoo: ["promptfoo@0.126.0"],
  // With the latest @hono/node-server, the gateway answers every streamed request with a 500.
  portkey: ["@portkey-ai/gateway@1.15.2", "@hono/node-server@1.13.8"],
  mastra: [
    "@mastra/core@1.85.0",
    "@mastra/deployer@1.82.0",
    "@mastra/libsql@1.31.1",
    "@mastra/memory@1.41.2",
    "zod@4",
  ],
};
const PROMPTFOO_SWITCHES = [
  "TELEMETRY",
  "UPDATE",
  "SHARING",
  "REMOTE_GENERATION",
  "REDTEAM_REMOTE_GENERATION",
];
/** LiteLLM downloads each of these lists as it starts, unless it is told to use its own copy. */
const LITELLM_LISTS = [
  "ANTHROPIC_BETA_HEADERS",
  "AUTOROUTER_PRESETS",
  "BLOG_POSTS",
  "MODEL_COST_MAP",
  "POLICY_TEMPLATES",
];

export function installPeer(name: keyof typeof PACKAGES): { folder: string; node: string } {
  const folder = join(tmpdir(), `whetstone-bench-${name}`);
  const node = join(folder, "node_modules/.bin/node");
  if (!existsSync(node)) {
    mkdirSync(folder, { recursive: true });
    const install = "install --prefix . --no-audit --no-fund --loglevel error node@24".split(" ");
    execFileSync("npm", [...install, ...PACKAGES[name]], { cwd: folder, stdio: "inherit" });
  }
  return { folder, node };
}

/** Returns the folder of its commands. */
export function installPythonPeer(name: string, requirement: string): string {
  const folder = join(tmpdir(), `whetstone-bench-${name}`);
  if (!existsSync(folder)) execFileSync("python3", ["-m", "venv", folder], { stdio: "inherit" });
  execFileSync(join(folder, "bin/pip"), ["install", "--quiet", requirement], { stdio: "inherit" });
  return join(folder, "bin");
}

/** Returns the path of its command. */
export function installLiteLlm(): string {
  return join(installPythonPeer("litellm", "litellm[proxy]==1.116.0"), "litellm");
}

/** An environment in which any contender keeps its data in `home`, and reaches only loopback. */
export function isolated(home: string): Record<string, string> {
  return {
    HOME: home,
    TMPDIR: home,
    WHETSTONE_DATA_DIR: home,
    PROMPTFOO_CONFIG_DIR: home,
    NODE_ENV: "production",
    NODE_OPTIONS: `--require ${JSON.stringify(join(import.meta.dirname, "preload.cjs"))}`,
    MASTRA_TELEMETRY_DISABLED: "1",
    ...Object.fromEntries(PROMPTFOO_SWITCHES.map((name) => [`PROMPTFOO_DISABLE_${name}`, "1"])),
    ...Object.fromEntries(LITELLM_LISTS.map((name) => [`LITELLM_LOCAL_${name}`, "True"])),
  };
}
