import { z } from "zod";
import { RunEvent } from "@/lib/domain/event";
import { RunChoice, RunRequest, RunSummaryPage, RunView } from "@/lib/domain/run";
import { HandlerReply } from "@/lib/domain/toolbox";
import type { Diagnosis } from "@/lib/trace/diagnoses/diagnosis";
import { quietFailures } from "@/lib/trace/diagnoses/quiet-failures";
import { Deletion } from "../deletions";
import { turnsUpTo, withEvents } from "../runs/conversation";
import type { Runs } from "../runs/runs";
import { found, operation, stable } from "./operation";
import { ByEvent, ByRun, ResumePoint, runEventStream, Seq } from "./run-events";
import { Streamed, serverSentEvents } from "./streams";

const ByCall = ByRun.extend({ callId: z.string() });
const ChosenRuns = z.object({ projectId: z.string(), runs: RunChoice });

/** The events of several runs, in the order in which they arrive. */
async function* followAll(
  { follow }: Runs,
  lastSeen: [runId: string, seq: number][],
  signal: AbortSignal,
): AsyncGenerator<{ runId: string; events: RunEvent[] }> {
  const feeds = lastSeen.map(([runId, after]) => ({
    runId,
    batches: follow(runId, after, signal),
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

export const runs = {
  start: stable("POST", "/api/runs", "Start a run of a project, as it was last saved")
    .input(RunRequest)
    .output(ByRun)
    .handler(({ context, input }) => context.runs.start(input)),

  /** By run id, for a run and its earlier turns. A viewer lacks the schemas and results that these need. */
  quietFailures: operation
    .input(ByRun)
    .output(z.record(z.string(), z.array(z.custom<Diagnosis>())))
    .handler(async ({ context: { runStore }, input }) => {
      const turns = await withEvents(runStore, await turnsUpTo(runStore, input.runId), "results");
      const byTurn = quietFailures(turns);
      return Object.fromEntries(
        turns.flatMap(({ id }, at) => (byTurn[at]?.length ? [[id, byTurn[at]]] : [])),
      );
    }),

  /** As `conversation`, but empty if the project has no such run. */
  inProject: operation
    .input(ByRun.extend({ projectId: z.string() }))
    .output(z.array(RunView))
    .handler(async ({ context: { runs }, input: { runId, projectId } }) =>
      (await runs.projectOf(runId)) === projectId ? ((await runs.conversation(runId)) ?? []) : [],
    ),

  /** Starts both runs or neither. */
  startTwo: operation
    .input(z.tuple([RunRequest, RunRequest]))
    .output(z.tuple([z.string(), z.string()]))
    .handler(async ({ context, input: [a, b] }) => {
      const first = await context.runs.start(a);
      try {
        return [first.runId, (await context.runs.start({ ...b, isSecondOfTwo: true })).runId];
      } catch (error) {
        await context.runs.stop(first.runId);
        throw error;
      }
    }),

  stop: stable("POST", "/api/runs/{runId}/stop", "Stop a run, and wait until it has ended")
    .input(ByRun)
    .output(z.void())
    .handler(({ context, input }) => context.runs.stop(input.runId)),

  approve: stable(
    "POST",
    "/api/runs/{runId}/approve",
    "Allow or deny a call that waits for approval",
  )
    .input(ByCall.extend({ allowed: z.boolean() }))
    .output(z.void())
    .handler(({ context, input }) =>
      context.runs.approve(input.runId, input.callId, input.allowed),
    ),

  answer: stable("POST", "/api/runs/{runId}/answer", "Give the result of a manual tool's call")
    .input(ByCall.extend({ reply: HandlerReply }))
    .output(z.void())
    .handler(({ context, input }) => context.runs.answer(input.runId, input.callId, input.reply)),

  list: stable(
    "GET",
    "/api/projects/{projectId}/runs",
    "List a project's runs, the latest first, optionally before the run with a given id",
  )
    .input(z.object({ projectId: z.string(), before: z.string().optional() }))
    .output(RunSummaryPage)
    .handler(({ context, input }) => context.runs.list(input.projectId, { before: input.before })),

  conversation: stable(
    "GET",
    "/api/runs/{runId}",
    "Read a run and its earlier turns, without request bodies or large results",
  )
    .input(ByRun)
    .output(z.array(RunView))
    .handler(async ({ context, input }) => found(await context.runs.conversation(input.runId))),

  event: stable("GET", "/api/runs/{runId}/events/{seq}", "Read one event in full")
    .input(ByEvent)
    .output(RunEvent)
    .handler(async ({ context: { runStore }, input: { runId, seq } }) => {
      const run = found(await runStore.get(runId));
      return found((await runStore.events(run, { from: seq, to: seq }))[0]);
    }),

  stream: stable(
    "GET",
    "/api/runs/{runId}/stream",
    "Follow a run until it ends, as server-sent events that each hold a list of its events",
  )
    .route({ inputStructure: "detailed", outputStructure: "detailed" })
    .input(ResumePoint.extend({ params: ByRun }))
    .output(Streamed)
    .handler(({ context, input }) =>
      runEventStream(input, async (after, signal) => {
        found(await context.runs.projectOf(input.params.runId));
        return context.runs.follow(input.params.runId, after, signal);
      }),
    ),

  /** Two runs on one connection. `?RUN=SEQ&RUN=SEQ` names each run and its last event seen. */
  streamTwo: operation
    .route({ method: "GET", path: "/api/runs/stream", outputStructure: "detailed" })
    // The same run on both sides arrives as a list.
    .input(z.record(z.string(), z.union([Seq, z.array(Seq)])))
    .output(Streamed)
    .handler(async ({ context, input }) => {
      const lastSeen = Object.entries(input)
        .slice(0, 2)
        .map(([runId, after]): [string, number] => [runId, Math.min(...[after].flat())]);
      for (const [runId] of lastSeen) found(await context.runs.projectOf(runId));
      return serverSentEvents((signal) => followAll(context.runs, lastSeen, signal));
    }),

  previewDeletion: operation
    .input(ChosenRuns)
    .output(Deletion)
    .handler(({ context, input }) => context.deletions.preview(input.projectId, input.runs)),

  /** Gives the number of runs that were deleted. */
  remove: operation
    .input(ChosenRuns.extend({ confirmedCount: z.number() }))
    .output(z.number())
    .handler(({ context, input }) =>
      context.deletions.remove(input.projectId, input.runs, input.confirmedCount),
    ),
};
