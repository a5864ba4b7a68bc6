import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import type { LocalKind } from "@/lib/domain/local-model";
import { InputError, messageOf } from "@/lib/utils/errors";
import { stringifyJson } from "@/lib/utils/json";
import { RUNTIMES } from "./catalogue";

const VERSIONS: Record<LocalKind, string> = { chat: "3.22.3", embedding: "1.31.1" };

/** Only the binary for this machine is installed. The GPU builds would add 650 MB. */
const LLAMA_BINARIES: Record<string, string> = {
  "linux x64": "linux-x64",
  "linux arm64": "linux-arm64",
  "darwin x64": "mac-x64",
  "darwin arm64": "mac-arm64-metal",
  "win32 x64": "win-x64",
  "win32 arm64": "win-arm64",
};

const NPM_INSTALL =
  "install --omit=optional --ignore-scripts --no-audit --no-fund --fetch-retries=0";

export function runtimeFolder(dataDir: string, kind: LocalKind): string {
  return join(dataDir, "runtimes", `${kind}-${VERSIONS[kind]}`);
}

function packagesOf(kind: LocalKind): Record<string, string> {
  const version = VERSIONS[kind];
  if (kind === "embedding") {
    return { "onnxruntime-node": version, "@huggingface/tokenizers": "0.2.0" };
  }
  const machine = `${process.platform} ${process.arch}`;
  const binary = LLAMA_BINARIES[machine];
  if (!binary) throw new InputError(`node-llama-cpp has no build for ${machine}. Use Ollama.`);
  return {
    "node-llama-cpp": version,
    [`@node-llama-cpp/${binary}`]: version,
    "@huggingface/jinja": "0.5.13",
  };
}

/** Installs into a temporary folder and then renames it, so a folder that exists is complete. Runs no install scripts. */
export async function installRuntime(
  folder: string,
  kind: LocalKind,
  signal: AbortSignal,
): Promise<void> {
  const dependencies = packagesOf(kind);
  await mkdir(dirname(folder), { recursive: true });
  const cwd = await mkdtemp(`${folder}.`);
  try {
    await writeFile(join(cwd, "package.json"), stringifyJson({ private: true, dependencies }));
    // On Windows, npm is a batch file.
    const shell = process.platform === "win32";
    await promisify(execFile)("npm", NPM_INSTALL.split(" "), { cwd, signal, shell });
    if (!existsSync(folder)) await rename(cwd, folder);
  } catch (error) {
    const said = messageOf(error).match(/^npm error (?!code|syscall|errno)(.+)/m)?.[1];
    throw new InputError(
      `npm could not install ${RUNTIMES[kind].name} (${said ?? messageOf(error)}). Check the network and try again. The built-in matcher works without one.`,
    );
  } finally {
    await rm(cwd, { recursive: true, force: true, maxRetries: 5 });
  }
}
