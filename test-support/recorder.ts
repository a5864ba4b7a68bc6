import { onTestFinished } from "vitest";
import { newProject } from "../lib/domain/new-project";
import type { SessionOptions } from "../lib/server/recorder/recorder";
import type { RunStore } from "../lib/store/runs/run-store";
import { openWhetstone } from "./whetstone";

/** A project's runs with whole events, the earliest first. */
export async function storedRuns(runStore: RunStore, projectId: string) {
  const { runs } = await runStore.list(projectId, { limit: 1000 });
  return Promise.all(
    runs.reverse().map(async (summary) => {
      const run = await runStore.get(summary.id);
      if (!run) throw new Error("A listed run is missing.");
      return { ...summary, ...run, events: await runStore.events(run) };
    }),
  );
}

/** A recorder session in front of one base URL, in an empty project. */
export async function openRecorder(upstream: string, options: Partial<SessionOptions> = {}) {
  const whetstone = await openWhetstone();
  const { id: projectId } = await whetstone.projects.create(newProject({ name: "Agent" }));
  const upstreams = new Map([["v1", new URL(upstream)]]);
  const session = await whetstone.recorder.open({ projectId, upstreams, ...options });
  onTestFinished(() => session.close());
  const url = `${session.url}/v1`;

  async function post(path: string, body: object, headers: object = {}) {
    const init = { method: "POST", body: JSON.stringify(body), headers: { ...headers } };
    const response = await fetch(url + path, init);
    return { status: response.status, text: await response.text() };
  }

  /** Closes the session, and gives its runs. */
  async function finish() {
    await session.close();
    return storedRuns(whetstone.runStore, projectId);
  }
  return { ...whetstone, projectId, session, url, post, finish };
}
