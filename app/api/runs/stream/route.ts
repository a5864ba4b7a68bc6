import { serverSentEvents } from "@/app/api/event-stream";
import { respond, seqOf } from "@/app/api/respond";
import type { RunEvent } from "@/lib/domain/event";
import type { Runs } from "@/lib/server/runs/runs";

type Message = { runId: string; events: RunEvent[] };

async function* followAll(
  runs: Runs,
  wanted: [string, number][],
  signal: AbortSignal,
): AsyncGenerator<Message> {
  const feeds = wanted.map(([runId, after]) => ({
    runId,
    batches: runs.follow(runId, after, signal),
  }));
  const next = async (feed: (typeof feeds)[number]) => ({ feed, batch: await feed.batches.next() });
  const pending = new Map(feeds.map((feed) => [feed, next(feed)]));
  try {
    while (pending.size > 0) {
      const { feed, batch } = await Promise.race(pending.values());
      if (batch.done) pending.delete(feed);
      else {
        yield { runId: feed.runId, events: batch.value };
        pending.set(feed, next(feed));
      }
    }
  } finally {
    await Promise.allSettled(feeds.map(({ batches }) => batches.return(undefined)));
  }
}

/** Two runs on one connection: `?RUN=SEQ&RUN=SEQ` names each, and the last of its events already seen. */
export async function GET(request: Request): Promise<Response> {
  return respond(async ({ runs }) => {
    const asked = [...new URL(request.url).searchParams].slice(0, 2);
    const wanted = asked.map(([runId, after]): [string, number] => [runId, seqOf(after)]);
    const projects = await Promise.all(wanted.map(([runId]) => runs.projectOf(runId)));
    return serverSentEvents(async (signal) =>
      projects.every(Boolean) ? followAll(runs, wanted, signal) : undefined,
    );
  });
}
