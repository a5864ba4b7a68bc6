import type { RunEvent } from "../lib/domain/event";
import { followSharedRun, openSharedRun } from "../lib/server/sharing/shares";
import type { Whetstone } from "../lib/server/whetstone";
import { NotFoundError } from "../lib/utils/errors";
import { textOf } from "./whetstone";

export async function drain(batches): Promise<RunEvent[]> {
  const events = [];
  for await (const batch of await batches) events.push(...batch);
  return events;
}

/** The conversation that a link opens, if it opens one. */
export async function sharedRuns(whetstone, token: string) {
  return openSharedRun(whetstone, token).then((shared) => shared.views(), unlessNotFound);
}

/** For `.catch`: gives nothing for a link that does not open. */
export function unlessNotFound(error: unknown): undefined {
  if (!(error instanceof NotFoundError)) throw error;
}

/** All that a link gives, by every way in which it gives anything. */
export async function everythingAt(whetstone, token: string): Promise<string> {
  const { api, projects } = whetstone;
  const live = await drain(followSharedRun(whetstone, token, -1, new AbortController().signal));
  const runs = await sharedRuns(whetstone, token);
  const whole = runs.flatMap(({ id, events }) =>
    events.map(({ seq }) => api.shared.event({ token, runId: id, seq })),
  );
  const { projectId } = await api.shares.fork({ token });
  return JSON.stringify([
    live,
    live.map((event) => (event.type === "step-delta" ? event.text : "")).join(""),
    runs,
    await api.shared.landing({ token }),
    await textOf(await api.shared.turns({ token })),
    await Promise.all(whole),
    await api.shared.tools({ token }),
    await textOf(await api.shared.download({ token })),
    await projects.get(projectId),
    await wholeRuns(whetstone, projectId),
  ]);
}

/** The events of each of a project's runs, with their requests and whole results. */
export async function wholeRuns({ api, runs }: Whetstone, projectId: string) {
  const whole = (await runs.list(projectId)).runs.map(async ({ id }) => {
    const { events } = (await runs.conversation(id)).at(-1);
    return Promise.all(events.map(({ seq }) => api.runs.event({ runId: id, seq })));
  });
  return Promise.all(whole);
}
