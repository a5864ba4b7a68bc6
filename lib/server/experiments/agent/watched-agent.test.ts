import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tempFolder } from "@/test-support/temp-folder";
import { openShop, openWhetstone } from "@/test-support/whetstone";

const cases = [{ id: "1", prompt: "Hello", expect: [] }];

async function planFor({ projects, projectId }) {
  const { variants, model, guards } = await projects.require(projectId);
  const arms = [{ label: "A", variant: variants[0], model, guards, faults: [] }];
  return { name: "On the agent", agent: true, arms };
}

test("an operation cannot start an agent that the command line did not name for its project", async () => {
  const shop = await openShop([], { cases });
  const request = { projectId: shop.projectId, plan: await planFor(shop) };
  await expect(shop.api.experiments.start(request)).rejects.toThrow("only the command line");
  shop.recorder.watched = { projectId: "another", command: "exit 0", folder: tempFolder() };
  await expect(shop.api.experiments.start(request)).rejects.toThrow("only the command line");
});

test("an experiment stores no command, and resumes only with the one that it began with", async () => {
  const shop = await openShop([], { cases });
  const { projectId } = shop;
  const folder = tempFolder();
  const watched = { projectId, command: "echo Broken >&2 && exit 3", folder };
  shop.recorder.watched = watched;
  const { experimentId: id } = await shop.api.experiments.start({
    projectId,
    plan: await planFor(shop),
  });
  await shop.api.experiments.finished({ id });
  const [{ grade, runId }] = await shop.api.experiments.trials({ id });
  expect(grade).toMatchObject({ outage: true, reason: expect.stringMatching(/status 3.*Broken/s) });
  expect(await shop.runs.get(runId)).toBeDefined();
  expect(JSON.stringify(await shop.experimentStore.get(id))).not.toContain("exit 3");
  await shop.close();

  const later = await openWhetstone(shop.env);
  await expect(later.api.experiments.resume({ id })).rejects.toThrow("the same command");
  later.recorder.watched = { ...watched, command: "echo > started" };
  await expect(later.api.experiments.resume({ id })).rejects.toThrow("the same command");
  expect(existsSync(join(folder, "started"))).toBe(false);
  later.recorder.watched = watched;
  await later.api.experiments.resume({ id });
  expect((await later.api.experiments.finished({ id })).progress.modelCalls).toBe(0);
});
