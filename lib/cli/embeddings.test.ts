import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { command } from "@/test-support/command";
import { startMockEmbeddings } from "@/test-support/mock-embeddings";
import { startMockHub } from "@/test-support/mock-hub";
import { startMockProvider } from "@/test-support/mock-provider";
import { tempFolder } from "@/test-support/temp-folder";

const TOOLS = "tools/starter/tools.ts";
const UMBRELLA = "Will I need an umbrella?";
const { WHETSTONE_TEST_DOWNLOADS: downloads } = process.env;

function rank(questions: string[], flags: string[], env = {}) {
  const file = join(tempFolder(), "questions.txt");
  writeFileSync(file, questions.join("\n"));
  return command(["rank", TOOLS, "--queries", file, "--top", "1", "--json", ...flags], env);
}

async function startEmbeddings() {
  const server = await startMockEmbeddings(/umbrella|weather/);
  onTestFinished(server.close);
  return server;
}

test.each(["openai", "google"])("rank asks %s in batches, once for each text", async (provider) => {
  const { url, requests } = await startEmbeddings();
  const questions = Array.from({ length: 150 }, (_, at) => `An umbrella for day ${at}?`);
  const flags = ["--embeddings", provider, "--base-url", url, "--api-key-env", "KEY"];
  const { stdout } = await rank([...questions, ...questions], flags, { KEY: "secret-key" });
  expect(JSON.parse(stdout).map(({ tools }) => tools[0])).toEqual(Array(300).fill("get_weather"));
  expect(requests.map(({ texts }) => texts.length)).toEqual([100, 50, 3]);
  expect(requests[0].key).toContain("secret-key");
});

test("an endpoint that is named gets no key that is not", async () => {
  const { url, requests } = await startEmbeddings();
  await rank([UMBRELLA], ["--embeddings", "openai", "--base-url", url], { OPENAI_API_KEY: "sk-x" });
  expect(requests.map(({ key }) => key)).toEqual(["", ""]);
});

test("the chat model's key does not go to another provider's embeddings", async () => {
  const provider = await startMockProvider([{ text: "Hi." }]);
  onTestFinished(provider.close);
  const chat = ["--model", "compatible:m", "--base-url", provider.url, "--api-key-env", "KEY"];
  const shortlist = ["--shortlist", "1", "--embeddings", "openai"];
  const { stdout } = await command(["run", TOOLS, "--prompt", UMBRELLA, ...chat, ...shortlist], {
    KEY: "secret-key",
  });
  expect(stdout).toContain("There is no key for https://api.openai.com");
});

test("a model that is none, or a failed download, is bad usage with its cause", async () => {
  expect((await rank([UMBRELLA], ["--embeddings", "anthropic:x"])).stderr).toContain("local:ID");
  const chatModel = await rank([UMBRELLA], ["--embeddings", "local:qwen3-0.6b"]);
  expect(chatModel.stderr).toContain("Use all-minilm-l6-v2");
  const hub = await startMockHub(Buffer.alloc(0));
  await hub.close();
  const offline = await command(["run", TOOLS, "--prompt", "Hi", "--model", "local"], {
    HF_ENDPOINT: hub.url,
    WHETSTONE_DATA_DIR: tempFolder(),
  });
  expect(offline.stderr).toMatch(/1\.83 GB, Apache-2\.0.*Could not reach.*matcher works/s);
  expect(offline.status).toBe(2);
});

test.skipIf(!downloads)(
  "the real local model finds a tool by meaning (needs WHETSTONE_TEST_DOWNLOADS)",
  { timeout: 300_000 },
  async () => {
    const env = { ...process.env, WHETSTONE_DATA_DIR: downloads };
    const questions = [UMBRELLA, "How many yen is that in pounds?", "word ".repeat(900)];
    const { stdout, stderr } = await rank(questions, ["--embeddings", "local"], env);
    expect(stderr).not.toContain("error");
    const best = JSON.parse(stdout).map(({ tools }) => tools[0]);
    expect(best).toEqual(["get_weather", "convert_currency", expect.any(String)]);
  },
);
