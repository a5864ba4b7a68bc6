import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import type { RunEvent } from "../lib/domain/event";
import { newProject } from "../lib/domain/new-project";
import type { Project } from "../lib/domain/project";
import type { Streamed } from "../lib/server/api/streams";
import { readConfig } from "../lib/server/config";
import { createWhetstone } from "../lib/server/whetstone";
import { openDatabase } from "../lib/store/database/database";
import { openPostgres } from "../lib/store/database/postgres";
import { summarize } from "../lib/trace/summary";
import { type MockOptions, type Script, startMockProvider } from "./mock-provider";
import { newDatabase } from "./postgres";
import { SHOP, shopSources } from "./shop";
import { tempFolder } from "./temp-folder";

export { SHOP, shopSources };

/** The container on a real database, which lasts as long as the test. */
export async function openWhetstone(env: Record<string, string> = {}) {
  const server = process.env.WHETSTONE_TEST_POSTGRES;
  const team = server && {
    DATABASE_URL: await newDatabase(server),
    WHETSTONE_SECRET_KEY: "a test",
  };
  const settings = { WHETSTONE_DATA_DIR: tempFolder(), ...team, ...env };
  const config = readConfig({}, settings);
  const whetstone = await createWhetstone(config);
  let closing: Promise<void> | undefined;
  const close = (): Promise<void> => (closing ??= whetstone.close());
  onTestFinished(close);
  return { ...whetstone, dataDir: config.dataDir, env: settings, close };
}

/** A second connection to a container's database. */
export async function databaseOf({ env }: { env: Record<string, string> }) {
  const db = await (env.DATABASE_URL
    ? openPostgres(env.DATABASE_URL)
    : openDatabase(env.WHETSTONE_DATA_DIR));
  onTestFinished(() => db.destroy());
  return db;
}

export function textOf({ body }: Streamed): Promise<string> {
  return text(body);
}

/** The same, with a project of the tools above and a scripted provider. */
export async function openShop(script: Script, fields: Partial<Project> = {}, mock?: MockOptions) {
  const provider = await startMockProvider(script, mock);
  onTestFinished(provider.close);
  const whetstone = await openWhetstone();
  const model = provider.settings();
  const project = newProject({ name: "Shop", sources: shopSources(), model, ...fields });
  const { id: projectId } = await whetstone.projects.create(project);

  /** A run's events, up to the first that fits or else to its end. */
  async function watch(runId: string, until = (_: RunEvent) => false): Promise<RunEvent[]> {
    const seen: RunEvent[] = [];
    for await (const events of whetstone.runs.follow(runId, -1, new AbortController().signal)) {
      seen.push(...events);
      if (events.some(until)) break;
    }
    return seen;
  }

  async function start(prompt: string | undefined, after?: string): Promise<string> {
    const parent = after ? { runId: after } : undefined;
    return (await whetstone.api.runs.start({ projectId, prompt, parent })).runId;
  }

  async function ask(prompt: string | undefined, after?: string) {
    const runId = await start(prompt, after);
    const events = await watch(runId);
    return { runId, events, ...summarize(events) };
  }
  return { ...whetstone, provider, project, projectId, watch, start, ask };
}
