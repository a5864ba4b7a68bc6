import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { databaseFile, openDatabase } from "@/lib/store/database/database";
import { wholeRuns } from "@/test-support/shares";
import { everythingIn, FIXTURE_SECRET, FORMATS } from "@/test-support/stored-formats";
import { tempFolder } from "@/test-support/temp-folder";
import { openWhetstone } from "@/test-support/whetstone";

async function columnsIn(folder) {
  const db = await openDatabase(folder);
  const tables = await db.introspection.getTables();
  await db.destroy();
  return tables
    .flatMap(({ name, columns }) => columns.map((each) => `${name}.${each.name}`))
    .sort();
}

describe.each(readdirSync(FORMATS))("what version %s stored opens whole", (version) => {
  const read = (name) => gunzipSync(readFileSync(new URL(`${version}/${name}.gz`, FORMATS)));
  const expected = JSON.parse(read("expected.json").toString());

  test("its database", async () => {
    const folder = tempFolder();
    writeFileSync(databaseFile(folder), read("whetstone.db"));
    const advice =
      "A table changed with no migration. Add one or, before a release, run `npm run fixtures`";
    expect(await columnsIn(folder), advice).toEqual(await columnsIn(tempFolder()));
    const env = {
      WHETSTONE_DATA_DIR: folder,
      WHETSTONE_SECRET_KEY: FIXTURE_SECRET,
      DATABASE_URL: "",
    };
    if (version === "0.1.0") {
      // That version counted a run with two such calls twice in this cell, which opens 7 runs.
      const arms = expected.database.projects.flatMap(({ experiments }) =>
        experiments.flatMap(({ results }) => results.arms),
      );
      arms
        .flatMap(({ confusions }) => confusions)
        .find(({ called, count }) => called === "get_weather" && count === 8).count = 7;
    }
    expect(await everythingIn(await openWhetstone(env))).toMatchObject(expected.database);
  });

  test("its project file", async () => {
    const { projects } = await openWhetstone();
    const { project } = await projects.importFile(read("project.whetstone.json").toString());
    expect(project).toMatchObject(expected.project);
  });

  test.each(["run.whetstone.json", "run.whetstone.html"])("its %s", async (name) => {
    const whetstone = await openWhetstone();
    const { id, project } = await whetstone.projects.importFile(read(name).toString());
    expect(project.sources).toMatchObject(expected.project.sources);
    // A share holds back a delta's last word, which the step's end then gives.
    const settled = (runs) =>
      runs.map((events) => events.filter(({ type }) => type !== "step-delta"));
    expect(settled(await wholeRuns(whetstone, id))).toMatchObject(settled(expected.runs));
  });
});
