import type { RunEvent } from "../lib/domain/event";
import { wholeRuns } from "./stored-formats";
import { textOf } from "./whetstone";

export async function drain(batches): Promise<RunEvent[]> {
  const events = [];
  for await (const batch of await batches) events.push(...batch);
  return events;
}

/** All that a link gives, by every way in which it gives anything. */
export async function everythingAt(whetstone, token: string): Promise<string> {
  const { shares, projects } = whetstone;
  const live = await drain(shares.follow(token, -1, new AbortController().signal));
  const runs = await shares.open(token);
  const whole = runs.flatMap(({ id, events }) =>
    events.map(({ seq }) => shares.event(token, id, seq)),
  );
  const { projectId } = await shares.fork(token);
  return JSON.stringify([
    live,
    live.map((event) => (event.type === "step-delta" ? event.text : "")).join(""),
    runs,
    await shares.landing(token),
    await textOf(await shares.turns(token)),
    await Promise.all(whole),
    await shares.tools(token),
    await textOf(await shares.download(token)),
    await projects.get(projectId),
    await wholeRuns(whetstone, projectId),
  ]);
}
