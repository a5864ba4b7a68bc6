// Once a version is released its folder stays as it is: raise the version first.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { sql } from "kysely";
import { readConfig } from "../lib/server/config";
import { createWhetstone } from "../lib/server/whetstone";
import { databaseFile, openDatabase } from "../lib/store/database/database";
import manifest from "../package.json" with { type: "json" };
import { wholeRuns } from "../test-support/shares";
import { everythingIn, FIXTURE_SECRET, FORMATS } from "../test-support/stored-formats";

const folder = new URL(`${manifest.version}/`, FORMATS);
mkdirSync(folder, { recursive: true });
const keep = (name: string, content: string | Buffer): void =>
  writeFileSync(new URL(`${name}.gz`, folder), gzipSync(content));

const dataDir = mkdtempSync(join(tmpdir(), "whetstone-"));
const environment = { WHETSTONE_DATA_DIR: dataDir, WHETSTONE_SECRET_KEY: FIXTURE_SECRET };
const whetstone = await createWhetstone(readConfig({}, environment));
const { api, projects, runs } = whetstone;

for (const { id } of await projects.list()) await projects.remove(id);
const { id: projectId, project } = await whetstone.api.projects.createFromExample({
  id: "starter",
});
let runId = "";
for (const prompt of project.questions.slice(0, 2)) {
  ({ runId } = await runs.start({ projectId, prompt, parent: runId ? { runId } : undefined }));
  for await (const _ of runs.follow(runId, -1, new AbortController().signal));
}
const { token } = await api.shares.create({ runId, includeSource: true });
await api.shares.create({ runId, includeResults: false, includeSystem: false });
await whetstone.keys.set("https://api.openai.com", "not-a-real-key");
await whetstone.api.secrets.set({
  name: "SHOP_KEY",
  scope: "https://shop.example.com",
  value: "not-a-real-secret",
});

const { variants, model, guards, faults } = project;
const arms = [{ label: "As written", variant: variants[0], model, guards, faults }];
await api.experiments.finished({
  id: (await api.experiments.start({ projectId, plan: { name: "All", arms } })).experimentId,
});
const { optimizationId } = await api.optimizer.start({
  projectId,
  plan: { rewriter: model, rounds: 1 },
});
await api.optimizer.finished({ id: optimizationId });

const page = await text((await api.shares.page({ runId, includeSource: true })).body);
keep("project.whetstone.json", (await whetstone.api.projects.export({ id: projectId })).text);
keep("run.whetstone.json", await text((await api.shared.download({ token })).body));
// Without the viewer that follows, which no import reads.
keep("run.whetstone.html", page.slice(0, page.indexOf("<link")));
const expected = {
  database: await everythingIn(whetstone),
  project,
  runs: await wholeRuns(whetstone, projectId),
};
keep("expected.json", JSON.stringify(expected));
await whetstone.close();

const db = await openDatabase(dataDir);
await sql`vacuum`.execute(db);
await sql`pragma wal_checkpoint(truncate)`.execute(db);
await db.destroy();
keep("whetstone.db", readFileSync(databaseFile(dataDir)));
rmSync(dataDir, { recursive: true });
