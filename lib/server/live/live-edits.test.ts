import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { newProject } from "@/lib/domain/new-project";
import type { Project } from "@/lib/domain/project";
import { command } from "@/test-support/command";
import { askAgent, SYSTEM } from "@/test-support/live-agent";
import { startMockProvider } from "@/test-support/mock-provider";
import { tempFolder } from "@/test-support/temp-folder";
import { openWhetstone } from "@/test-support/whetstone";

async function openProject() {
  const provider = await startMockProvider(() => ({ text: "Hello." }));
  onTestFinished(provider.close);
  const whetstone = await openWhetstone();
  const { api, recorder } = whetstone;
  const { id } = await api.projects.create(newProject({ name: "Agent" }));
  const upstreams = new Map([["v1", new URL(provider.url)]]);
  const middlewares = recorder.middlewaresOf(id);
  const session = await recorder.open({ projectId: id, upstreams, middlewares });

  /** Gives the request as the provider got it. */
  async function ask(agent?: Parameters<typeof askAgent>[2]): Promise<string> {
    await askAgent("chat", `${session.url}/v1`, agent);
    return provider.requests.at(-1)?.text ?? "";
  }
  const change = (fields: Partial<Project>) =>
    vi.waitFor(async () => {
      const { project, revision } = await api.projects.get({ id });
      const outcome = await api.projects.save({ id, revision, project: { ...project, ...fields } });
      expect(outcome.saved).toBe(true);
    });
  const describe = (text: string) => {
    const edit = { kind: "describe" as const, toolId: "lookup", was: "Does a lookup.", text };
    return change({
      variants: [{ id: "v", name: "Clearer", edits: [edit] }],
      activeVariantId: "v",
    });
  };

  const unedited = await ask();
  await vi.waitFor(
    async () => expect((await api.projects.get({ id })).project.system).toBe(SYSTEM),
    10_000,
  );
  return { ...whetstone, id, session, provider, ask, change, describe, unedited };
}

test("edits reach the next request only while the switch is on, and runs name their variant", async () => {
  const { api, runStore, id, session, ask, describe, unedited } = await openProject();
  await describe("Finds an order.");
  expect(await ask()).toBe(unedited);
  await api.liveEdits.set({ id, isOn: true });
  expect(await ask()).toBe(unedited.replace("Does a lookup.", "Finds an order."));
  await describe("Tracks a parcel.");
  expect(await ask()).toBe(unedited.replace("Does a lookup.", "Tracks a parcel."));
  await api.liveEdits.set({ id, isOn: false });
  expect(await ask()).toBe(unedited);

  await session.close();
  const { runs } = await runStore.list(id, { limit: 10 });
  expect(runs.map(({ variant }) => variant === "Clearer")).toEqual([
    false,
    true,
    true,
    false,
    false,
  ]);
});

test("the edited system prompt goes to the main agent alone, even if a sub-agent has the same tools", async () => {
  const { api, id, ask, change } = await openProject();
  await change({ system: "Be brief." });
  await api.liveEdits.set({ id, isOn: true });
  const subAgent = { system: "You check the answers of another agent." };
  expect(await ask(subAgent)).toContain(subAgent.system);
  await new Promise((resolve) => setTimeout(resolve, 400));
  expect(await ask(subAgent)).toContain(subAgent.system);
  expect(await ask()).toContain("Be brief.");
});

test("the project's faults are injected only while the switch is on", async () => {
  const { api, id, provider, ask, change } = await openProject();
  await change({ faults: [{ kind: "model-429", rate: 1 }] });
  await ask();
  expect(provider.requests).toHaveLength(2);
  await api.liveEdits.set({ id, isOn: true });
  await ask();
  expect(provider.requests).toHaveLength(2);
});

test("a project that comes from a file has live edits off", async () => {
  const { api, projects, id } = await openProject();
  await api.liveEdits.set({ id, isOn: true });
  const copy = await projects.importFile((await api.projects.export({ id })).text);
  expect(await api.liveEdits.status({ id: copy.id })).toEqual({ isOn: false });
});

const AGENT = `
  const { OpenAI } = (await import("node:module")).createRequire(${JSON.stringify(import.meta.url)})("openai");
  const tools = [{ type: "function", function: { name: "lookup", parameters: { type: "object", properties: {} } } }];
  const stream = new OpenAI().chat.completions.stream({ model: "m", messages: [{ role: "user", content: "Hi" }], tools });
  console.log((await stream.finalMessage()).tool_calls[0].function.name);`;

test("watch --edits applies the file, and names each edit that no request carried", async () => {
  const provider = await startMockProvider([{ calls: [{ name: "get_order" }] }]);
  onTestFinished(provider.close);
  const folder = tempFolder();
  const edits = [
    { kind: "rename", toolId: "lookup", name: "get_order" },
    { kind: "describe", toolId: "lookup", text: "Finds an order." },
    { kind: "disable", toolId: "refnud" },
  ];
  writeFileSync(join(folder, "edits.json"), JSON.stringify(edits));
  writeFileSync(join(folder, "agent.mjs"), AGENT);
  const env = {
    WHETSTONE_DATA_DIR: tempFolder(),
    OPENAI_BASE_URL: provider.url,
    OPENAI_API_KEY: "sk-agent",
  };
  const words = [
    "watch",
    "--port",
    "0",
    "--edits",
    "edits.json",
    "--fault",
    "tool-500:lookpu",
    "--",
    process.execPath,
    "agent.mjs",
  ];
  const { status, stdout, stderr } = await command(words, env, folder);

  expect({ status, stdout }).toEqual({ status: 0, stdout: "lookup\n" });
  expect(provider.requests[0].body.tools[0].function).toMatchObject({
    name: "get_order",
    description: "Finds an order.",
  });
  expect(stderr).toContain('--fault names "lookpu"');
  expect(stderr).toContain(
    "No request carried 1 edit of edits.json:\n  Disabling `refnud` was not applied.",
  );
});
