import { expect, test } from "vitest";
import { newProject } from "@/lib/domain/new-project";
import { writeFolder } from "@/test-support/exported-agent";
import { openWhetstone } from "@/test-support/whetstone";
import { projectOfFile, projectOfFolder } from "./folder-project";

test("the first file used in a folder shares its project, from any folder, and a second does not", async () => {
  const { projects } = await openWhetstone();
  const [here, elsewhere] = [writeFolder([]), writeFolder([])];
  const initial = newProject({ name: "Unused" });
  const shared = await projectOfFolder(projects, here);
  const before = await projects.get(shared);
  expect(await projectOfFile(projects, "/a.ts", initial, here)).toBe(shared);
  expect(await projectOfFile(projects, "/a.ts", initial, elsewhere)).toBe(shared);
  expect(await projectOfFile(projects, "/b.ts", initial, here)).not.toBe(shared);
  expect(await projects.get(shared)).toEqual(before);
});
