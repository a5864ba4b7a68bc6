import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { newProject } from "@/lib/domain/new-project";
import { runtimeFolder } from "@/lib/models/local/install-runtime";
import { startMockHub } from "@/test-support/mock-hub";
import { sharedRuns } from "@/test-support/shares";
import { openWhetstone, shopSources } from "@/test-support/whetstone";

const ID = "qwen3-0.6b";
const WEIGHTS = randomBytes(300_000);

async function open() {
  const hub = await startMockHub(WEIGHTS);
  onTestFinished(() => hub.close().catch(() => {}));
  const whetstone = await openWhetstone({ HF_ENDPOINT: hub.url });
  const { localModels, dataDir } = whetstone;
  // An empty folder counts as the runtime, so npm is not asked.
  mkdirSync(runtimeFolder(dataDir, "chat"), { recursive: true });
  const until = (wanted: object) =>
    vi.waitFor(async () => expect(await localModels.progress(ID)).toMatchObject(wanted), 20_000);
  async function download() {
    localModels.download(ID);
    await until({ isBusy: false });
    return localModels.progress(ID);
  }
  async function run(id: string) {
    const model = { provider: "local" as const, id };
    const project = newProject({ name: "Shop", sources: shopSources(), model });
    const { id: projectId } = await whetstone.projects.create(project);
    const { runId } = await whetstone.runs.start({ projectId, prompt: "Hello" });
    const seen = [];
    for await (const events of whetstone.runs.follow(runId, -1, new AbortController().signal)) {
      seen.push(...events);
    }
    return { runId, ...seen.at(-1) };
  }
  const path = join(dataDir, "models", ID, "Qwen3-0.6B-Q8_0.gguf");
  return { ...whetstone, hub, until, download, run, path };
}

test("a cancelled download resumes where it stopped, and can be deleted", async () => {
  const { hub, localModels, until, download, path } = await open();
  hub.stop = { after: 100_000 };
  localModels.download(ID);
  await until({ bytes: 100_000, isBusy: true });
  await localModels.cancel(ID);
  await until({ bytes: 100_000, isBusy: false, hasModel: false, error: undefined });

  hub.stop = undefined;
  expect(await download()).toMatchObject({ hasModel: true, bytes: WEIGHTS.length });
  expect(hub.ranges).toEqual([undefined, "bytes=99999-"]);
  expect(readFileSync(path).equals(WEIGHTS)).toBe(true);
  await localModels.remove(ID);
  await until({ bytes: 0, hasModel: false });
});

test("a cut download is no model, and a server that ignores ranges starts it over", async () => {
  const { hub, download, path } = await open();
  hub.stop = { after: 100_000, cut: true };
  const cut = await download();
  expect([cut.hasModel, cut.error]).toEqual([false, expect.stringContaining("to resume")]);
  Object.assign(hub, { stop: undefined, ignoresRange: true });
  await download();
  expect(readFileSync(path).equals(WEIGHTS)).toBe(true);
});

test("a damaged file is deleted, and a refusal or no network is named", async () => {
  const { hub, download } = await open();
  hub.sha256 = "0".repeat(64);
  const damaged = await download();
  expect([damaged.bytes, damaged.error]).toEqual([0, expect.stringContaining("was damaged")]);
  hub.status = 403;
  expect((await download()).error).toContain("answered with status 403");
  await hub.close();
  expect((await download()).error).toMatch(/Could not reach .* matcher works without/);
});

test("a run downloads nothing, and says what the model lacks", async () => {
  const { hub, run } = await open();
  expect((await run(ID)).reason).toContain("Download it in the model picker");
  expect((await run("qwen9")).reason).toContain("Use qwen3-1.7b");
  expect((await run("/no/such.gguf")).reason).toBe("There is no file at /no/such.gguf.");
  expect(hub.ranges).toEqual([]);
});

test("the user's own file is never deleted, and a share hides where it lies", async () => {
  const whetstone = await open();
  const { localModels, dataDir, run, api } = whetstone;
  const file = join(dataDir, "mine.gguf");
  writeFileSync(file, "");
  await localModels.remove(file);
  expect(existsSync(file)).toBe(true);
  const { runId, status } = await run(file);
  expect(status).toBe("failed");
  const { token } = await api.shares.create({ runId, includeSource: false });
  expect((await sharedRuns(whetstone, token))[0].setup.model.id).toBe("mine.gguf");
});
