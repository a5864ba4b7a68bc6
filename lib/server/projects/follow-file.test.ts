import { expect, it } from "vitest";
import { sourceOf } from "@/test-support/sandbox";
import { openWhetstone } from "@/test-support/whetstone";
import { followFile } from "./follow-file";

it("keeps the settings of a tool that is renamed on disk", async () => {
  const { projects, api } = await openWhetstone();
  let text = 'const erase = z.object({}).describe("Erases");';
  const { projectId, check } = await followFile(
    projects,
    "tools.ts",
    async () => ({ root: ".", source: sourceOf(text) }),
    async (project) => (await api.tools.analyze(project)).tools,
  );
  const { revision, project } = await projects.get(projectId);
  const settings = { needsApproval: true };
  await projects.save(projectId, revision, { ...project, toolSettings: { erase: settings } });

  text = text.replace("erase", "wipe");
  await check();
  expect((await projects.get(projectId)).project.toolSettings).toEqual({ wipe: settings });
});
