import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { sql } from "kysely";
import { expect, onTestFinished, test, vi } from "vitest";
import { newProject } from "@/lib/domain/new-project";
import { tempFolder } from "@/test-support/temp-folder";
import { openDatabase } from "./database/database";
import { createProjectStore } from "./project-store";

test("of two saves on one revision, the second is refused and gets the first", async () => {
  const folder = tempFolder();
  const [one, two] = [await openDatabase(folder), await openDatabase(folder)];
  const { id } = await createProjectStore(one).create(newProject({ name: "Start" }));
  const first = newProject({ name: "First\0tab" });
  expect(await createProjectStore(one).save(id, 1, first)).toEqual({ saved: true, revision: 2 });
  expect(await createProjectStore(two).save(id, 1, newProject({ name: "Second" }))).toMatchObject({
    saved: false,
    current: { revision: 2, project: first },
  });
  expect(await createProjectStore(two).list()).toMatchObject([{ id, name: "First\0tab" }]);

  await createProjectStore(one).remove(id);
  await expect(createProjectStore(two).save(id, 2, first)).rejects.toThrow(/deleted/);
  await Promise.all([one.destroy(), two.destroy()]);
});

test("projects saved in one millisecond are listed with the last first", async () => {
  const db = await openDatabase(tempFolder());
  const store = createProjectStore(db);
  const names = ["A", "B", "C", "D", "E", "F"];
  const now = Date.now();
  const clock = vi.spyOn(Date, "now").mockReturnValue(now);
  onTestFinished(() => clock.mockRestore());
  for (const name of names) await store.create(newProject({ name }));
  expect((await store.list()).map((project) => project.name)).toEqual(names.toReversed());
  await db.destroy();
});

test("data from a newer version is refused with advice", async () => {
  const folder = tempFolder();
  const db = await openDatabase(folder);
  await sql`insert into kysely_migration values ('999-later', '2099-01-01')`.execute(db);
  await db.destroy();
  await expect(openDatabase(folder)).rejects.toThrow(/newer version.*Update Whetstone/);
});

test("a file that is no database is named", async () => {
  const folder = tempFolder();
  writeFileSync(join(folder, "whetstone.db"), "Not a database. ".repeat(100));
  await expect(openDatabase(folder)).rejects.toThrow(/Cannot open the database at .*whetstone\.db/);
});
