// The product against a real model, in llama-server and in its own runtime. See docs/local-models.md.
import { spawn, spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { newProject } from "@/lib/domain/new-project";
import { summarize } from "@/lib/trace/summary";
import { command } from "@/test-support/command";
import { tempFolder } from "@/test-support/temp-folder";
import { openWhetstone, shopSources } from "@/test-support/whetstone";

const {
  WHETSTONE_TEST_GGUF: gguf,
  WHETSTONE_TEST_TEMPLATE: template,
  WHETSTONE_TEST_DOWNLOADS: downloads,
  WHETSTONE_LOCAL_THREADS: threads,
} = process.env;
const noServer = spawnSync("llama-server", ["--version"]).status !== 0;
const QUESTION = "What is the weather in Oslo?";
const TOOLS = `import { tool } from "ai";
import { z } from "zod";
export const get_weather = tool({
  description: "The weather in a city",
  inputSchema: z.object({ city: z.string() }),
  execute: async ({ city }) => ({ city, sky: "snow" }),
});
export const roll_dice = tool({ description: "Rolls a die", inputSchema: z.object({}) });
export const play_song = tool({ description: "Plays a song", inputSchema: z.object({}) });`;

function saved(name: string, text: string): string {
  const path = join(tempFolder(), name);
  writeFileSync(path, text);
  return path;
}

function behavesAsAModel(model: { provider: string; id: string; baseUrl?: string }): void {
  async function whetstone(name: string, ...flags: string[]) {
    const words = [name, saved("tools.ts", TOOLS), "--model", `${model.provider}:${model.id}`];
    const address = model.baseUrl ? ["--base-url", model.baseUrl] : [];
    const fixed = ["--temperature", "0", "--max-output-tokens", "48", "--json"];
    const env = { ...process.env, WHETSTONE_DATA_DIR: downloads ?? tempFolder() };
    const { stdout, stderr } = await command([...words, ...address, ...fixed, ...flags], env);
    expect(stderr).not.toMatch(/^error/m);
    return JSON.parse(stdout);
  }
  const run = (...flags: string[]) => whetstone("run", "--prompt", QUESTION, ...flags);

  test("calls a tool from a shortlist, and takes its result", async () => {
    const { status, calls } = await run("--shortlist", "1", "--max-steps", "2");
    expect(calls[0]).toMatchObject({ name: "get_weather", arguments: { city: "Oslo" } });
    expect(calls[0].outcome).toBe("ok");
    expect(["completed", "limit"]).toContain(status);
  });

  test("obeys a forced choice, and a call that the cap cuts is not run", async () => {
    const forced = ["--tool-choice", "get_weather", "--max-steps", "1"];
    expect((await run(...forced)).calls[0]).toMatchObject({ name: "get_weather", outcome: "ok" });
    const { calls } = await run(...forced, "--max-output-tokens", "3");
    expect(calls.filter(({ outcome }) => outcome !== "truncated")).toEqual([]);
  });

  test("a request that does not fit fails with its cause", async () => {
    const { status, reason } = await run("--system", "a b ".repeat(25_000));
    expect([status, reason]).toEqual(["failed", expect.stringMatching(/\d+ tokens/)]);
  });

  test("is graded by eval", async () => {
    const cases = JSON.stringify({ prompt: QUESTION, expect: [{ tool: "get_weather" }] });
    const flags = ["--cases", saved("cases.jsonl", cases), "--first-step", "--keep-order"];
    expect(await whetstone("eval", ...flags)).toMatchObject({ cases: 1, passed: 1 });
  });

  test("on the server, a run streams, can be stopped, and leaves the model usable", async () => {
    const { projects, runs } = await openWhetstone({
      WHETSTONE_DATA_DIR: downloads ?? tempFolder(),
      WHETSTONE_LOCAL_THREADS: threads,
    });
    const settings = { ...model, temperature: 0, maxOutputTokens: 24, toolChoice: "none" };
    const project = newProject({ name: "Real", sources: shopSources(TOOLS), model: settings });
    const { id: projectId } = await projects.create(project);
    async function ask(shouldStop: boolean) {
      const { runId } = await runs.start({ projectId, prompt: "Tell me a long story." });
      const seen = [];
      for await (const events of runs.follow(runId, -1, new AbortController().signal)) {
        seen.push(...events);
        if (shouldStop && events.some(({ type }) => type === "step-delta")) await runs.stop(runId);
      }
      return { ...summarize(seen), usage: seen.find(({ type }) => type === "step-end").usage };
    }
    expect((await ask(true)).status).toBe("cancelled");
    const second = await ask(false);
    expect(second).toMatchObject({ status: "completed", answer: expect.stringMatching(/\w+ \w+/) });
    expect(second.usage.cachedTokens).toBeGreaterThan(0);
  });
}

describe.skipIf(!gguf || noServer)("llama-server (needs it, and WHETSTONE_TEST_GGUF)", () => {
  const model = { provider: "llamacpp", id: "test", baseUrl: "" };
  beforeAll(async () => {
    const server = spawn("llama-server", [
      ...["-m", gguf, "--jinja", "-c", "4096", "-np", "1", "--host", "127.0.0.1", "--port", "0"],
      ...(template ? ["--chat-template-file", template] : []),
      ...(threads ? ["-t", threads] : []),
    ]);
    let log = "";
    model.baseUrl = await new Promise((resolve, reject) => {
      server.on("exit", () => reject(new Error(log)));
      server.stderr.on("data", (text) => {
        log += text;
        const url = log.match(/listening on (http:\S+)\s/)?.[1];
        if (url) resolve(`${url}/v1`);
      });
    });
    return () => void server.kill("SIGKILL");
  });
  behavesAsAModel(model);
});

describe.skipIf(!gguf || !downloads)("local (needs WHETSTONE_TEST_GGUF and _DOWNLOADS)", () => {
  behavesAsAModel({ provider: "local", id: gguf });

  test("a file that is no model is named", async () => {
    const words = ["run", saved("tools.ts", TOOLS), "--prompt", QUESTION];
    const flags = ["--model", `local:${saved("empty.gguf", "")}`];
    const { stdout } = await command([...words, ...flags], { WHETSTONE_DATA_DIR: downloads });
    expect(stdout).toContain("empty.gguf could not be loaded as a model");
  });
});
