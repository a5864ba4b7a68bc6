import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { gunzipSync } from "node:zlib";
import Sqlite from "libsql";
import { expect, onTestFinished, test, vi } from "vitest";
import { databaseFile } from "@/lib/store/database/database";
import { everythingAt, sharedRuns, unlessNotFound } from "@/test-support/shares";
import { FIXTURE_SECRET, FORMATS } from "@/test-support/stored-formats";
import { tempFolder } from "@/test-support/temp-folder";
import { openShop, openWhetstone, shopSources } from "@/test-support/whetstone";
import { withApi } from "../http/api-handler";

const KEY = "quince-orchard-lantern";
const ORIGIN = "https://api.openai.com";
const cases = [{ id: "a", prompt: `Is ${KEY} valid?`, expect: [] }];

async function runExperiment(shop) {
  const { model, guards, faults, variants } = shop.project;
  const arms = [{ label: "A", variant: variants[0], model, guards, faults }];
  const { experimentId } = await shop.api.experiments.start({
    projectId: shop.projectId,
    plan: { name: "Trial", arms },
  });
  return (await shop.api.experiments.finished({ id: experimentId })).id;
}

/** Another Whetstone, behind the routes that publishing uses. */
async function startTeam() {
  const team = await openWhetstone();
  const serve = withApi(team, async (_, response) => void response.writeHead(404).end());
  const server = createServer((request, response) => {
    if (request.headers.authorization !== "Bearer team-token") return response.writeHead(401).end();
    return serve(request, response);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const close = () => void server.close().closeAllConnections();
  onTestFinished(close);
  const address = `http://127.0.0.1:${server.address().port}`;
  return { whetstone: team, close, address, accessToken: "team-token" };
}

test("a link shows no more after a key is removed or the project is edited", async () => {
  const shop = await openShop(() => ({ text: "No" }), { cases });
  await shop.keys.set(ORIGIN, KEY);
  const { runId } = await shop.ask(cases[0].prompt);
  const run = await shop.api.shares.create({ runId, includeSource: true });
  const experiment = await shop.api.shares.createForExperiment({
    experimentId: await runExperiment(shop),
  });

  await shop.keys.remove(ORIGIN);
  const sources = shopSources("// Written later");
  await shop.projects.save(shop.projectId, 1, {
    ...shop.project,
    sources,
    system: "Written later",
  });
  const view = await shop.api.shared.experiment(experiment);
  const shown = `${await everythingAt(shop, run.token)} ${JSON.stringify(view)}`;
  expect(view.results.cases[0].prompt).toMatch(/^Is •+ valid/);
  expect(shown).not.toMatch(/quince|Written later/);
});

test("a link that cannot read its list of secrets does not open, and says so", async () => {
  const first = await openWhetstone({ WHETSTONE_SECRET_KEY: "one" });
  const [{ id: projectId }] = await first.projects.list();
  const { runId } = await first.runs.start({ projectId, prompt: "Hello" });
  const { token } = await first.api.shares.create({ runId });
  const later = await openWhetstone({ ...first.env, WHETSTONE_SECRET_KEY: "two" });
  expect(await sharedRuns(later, token)).toBeUndefined();
  expect(await later.api.shares.list({})).toMatchObject([{ token, isLocked: true }]);
  expect(await sharedRuns(first, token)).toHaveLength(1);
});

test("runs, experiments and published copies are listed, expire and are revoked alike", async () => {
  const shop = await openShop(() => ({ text: "No" }), { cases });
  const team = await startTeam();
  const { runId } = await shop.ask("Hello");
  const experimentId = await runExperiment(shop);
  const makers = [
    (expiresInDays) => shop.api.shares.create({ runId, expiresInDays }),
    (expiresInDays) => shop.api.shares.createForExperiment({ experimentId, expiresInDays }),
    (expiresInDays) =>
      shop.api.shares.publish({ runId, expiresInDays, includeSystem: false, ...team }),
  ];
  const opens = async ({ kind, token, url }) => {
    if (kind === "published") return !!(await sharedRuns(team.whetstone, url.split("/").at(-1)));
    return !!(await (kind === "run"
      ? sharedRuns(shop, token)
      : shop.api.shared.experiment({ token }).catch(unlessNotFound)));
  };
  const [lasting, brief] = [[], []];
  for (const make of makers) {
    const [link, doubleClick] = await Promise.all([make(), make()]);
    expect(doubleClick).toEqual(link);
    lasting.push(link);
    brief.push(await make(1));
  }
  expect(lasting).toMatchObject([
    { kind: "run", title: "Hello" },
    { kind: "experiment", title: "Trial" },
    { kind: "published", title: "Hello", includeSystem: false },
  ]);
  expect([
    (await shop.api.shares.list({})).length,
    (await team.whetstone.api.shares.list({})).length,
  ]).toEqual([6, 2]);
  expect(await sharedRuns(shop, lasting[1].token)).toBeUndefined();

  const clock = vi.spyOn(Date, "now").mockReturnValue(brief[2].expiresAt + 1);
  onTestFinished(() => clock.mockRestore());
  expect(await Promise.all(brief.map(opens))).toEqual([false, false, false]);
  expect(await Promise.all(lasting.map(opens))).toEqual([true, true, true]);
  for (const { token } of lasting) await shop.api.shares.revoke({ token });
  expect(await Promise.all(lasting.map(opens))).toEqual([false, false, false]);
  expect(await shop.api.shares.list({})).toEqual([]);
});

test("a published copy stays listed until it has really been revoked", async () => {
  const shop = await openShop([{ text: "Hi" }]);
  const team = await startTeam();
  const link = await shop.api.shares.publish({ runId: (await shop.ask("Hello")).runId, ...team });
  await shop.projects.remove(shop.projectId);
  await shop.keys.remove(team.address);
  await expect(shop.api.shares.revoke({ token: link.token })).rejects.toThrow(
    /still opens.*access token/,
  );
  team.close();
  await expect(shop.api.shares.revoke({ token: link.token })).rejects.toThrow(/cannot be reached/);
  expect(await shop.api.shares.list({})).toEqual([link]);
});

test("the links of version 0.1.0 open, are listed, and go on hiding a key that is removed", async () => {
  const folder = tempFolder();
  const stored = gunzipSync(readFileSync(new URL("0.1.0/whetstone.db.gz", FORMATS)));
  writeFileSync(databaseFile(folder), stored);
  const old = new Sqlite(databaseFile(folder));
  old.exec(`update experiments set share_token = 'old-link', name = '"With ${KEY}"'
    where kind = 'experiment'`);
  old.close();
  const env = {
    WHETSTONE_DATA_DIR: folder,
    WHETSTONE_SECRET_KEY: FIXTURE_SECRET,
    DATABASE_URL: "",
  };
  await (await openWhetstone({ ...env, OPENAI_API_KEY: KEY })).close();

  const { api } = await openWhetstone(env);
  const kinds = (await api.shares.list({})).map(({ kind }) => kind);
  expect(kinds.sort()).toEqual(["experiment", "run", "run"]);
  expect((await api.shared.experiment({ token: "old-link" })).name).toMatch(/^With •+$/);
});
