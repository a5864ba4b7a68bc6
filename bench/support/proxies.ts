// The recorder and its peers, each in a process of its own in front of the same provider.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { openDatabase } from "@/lib/store/database/database";
import { freePort } from "@/test-support/http-server";
import { BINARY, launch } from "@/test-support/serve";
import { installLiteLlm, installPeer, isolated } from "./peers";
import { KEY } from "./play-agent";
import { scratch } from "./scratch";

export type Contender = {
  url: string;
  headers?: Record<string, string>;
  pid?: number;
  /** Resolves once this many turns have been stored in all. */
  stored?: (turns: number) => Promise<void>;
  close?: () => Promise<void>;
};

const STORE_WAIT_MS = 60_000;
const IDLE_AGENT =
  'console.log("Base URL: " + process.env.OPENAI_BASE_URL); process.stdin.resume()';

export async function startRecorder(provider: string, node = process.execPath) {
  const env = { ...isolated(scratch()), OPENAI_BASE_URL: provider };
  const words = [BINARY, "watch", "--port", "0", "--", process.execPath, "-e", IDLE_AGENT];
  const { url, pid, dataDir, close } = await launch(words, env, /Base URL: (\S+)\n/, node);
  const db = await openDatabase(dataDir);

  async function stored(turns: number): Promise<void> {
    const completed = db
      .selectFrom("runs")
      .select(({ fn }) => fn.countAll<number>().as("count"))
      .where("status", "=", "completed");
    const deadline = Date.now() + STORE_WAIT_MS;
    for (; ; await sleep(20)) {
      const { count } = await completed.executeTakeFirstOrThrow();
      if (count === turns) return;
      if (Date.now() > deadline) throw new Error(`${count} of ${turns} turns were stored.`);
    }
  }
  return { url, pid, db, stored, close: () => db.destroy().then(close) };
}

export async function startPortkey(provider: string): Promise<Contender> {
  const { folder, node } = installPeer("portkey");
  const port = await freePort();
  const entry = join(folder, "node_modules/@portkey-ai/gateway/build/start-server.js");
  const words = [entry, `--port=${port}`, "--headless"];
  const { pid, close } = await launch(words, isolated(scratch()), /(Ready) for connections/, node);
  const headers = { "x-portkey-provider": "openai", "x-portkey-custom-host": provider };
  return { url: `http://127.0.0.1:${port}/v1`, headers, pid, close };
}

export async function startLiteLlm(provider: string): Promise<Contender> {
  const home = scratch();
  const config = join(home, "config.yaml");
  const litellm_params = { model: "openai/mock", api_base: provider, api_key: "unused" };
  writeFileSync(config, JSON.stringify({ model_list: [{ model_name: "mock", litellm_params }] }));
  const words = ["--config", config, "--host", "127.0.0.1", "--port", `${await freePort()}`];
  const env = { ...isolated(home), LITELLM_MODE: "PRODUCTION", LITELLM_MASTER_KEY: KEY };
  const { url, pid, close } = await launch(words, env, /running on (\S+) /, installLiteLlm());
  return { url: `${url}/v1`, pid, close };
}
