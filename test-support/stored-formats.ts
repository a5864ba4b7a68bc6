import type { Whetstone } from "../lib/server/whetstone";
import { sharedRuns, wholeRuns } from "./shares";

export const FORMATS = new URL("formats/", import.meta.url);
export const FIXTURE_SECRET = "the fixtures' secret";

/** All that a user can see of what a database holds. */
export async function everythingIn(whetstone: Whetstone) {
  const { api, projects, runs, keys } = whetstone;
  const each = <Item, Value>(items: Item[], read: (item: Item) => Promise<Value>) =>
    Promise.all(items.map(read));
  const seen = {
    keys: await keys.list(),
    secrets: await whetstone.api.secrets.list(),
    links: await each(await api.shares.list({}), async (link) => [
      // Version 0.1.0 called the title `prompt`.
      { ...link, prompt: link.title },
      await sharedRuns(whetstone, link.token),
    ]),
    projects: await each(await projects.list(), async ({ id }) => ({
      stored: await projects.get(id),
      runs: await wholeRuns(whetstone, id),
      experiments: await each(await api.experiments.list({ projectId: id }), ({ id }) =>
        api.experiments.view({ id }),
      ),
      optimizations: await each(await api.optimizer.list({ projectId: id }), ({ id }) =>
        api.optimizer.view({ id }),
      ),
      listed: await runs.list(id),
    })),
  };
  return JSON.parse(JSON.stringify(seen));
}
