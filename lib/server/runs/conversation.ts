import type { Run, RunView } from "@/lib/domain/run";
import type { RunStore, StoredRun } from "@/lib/store/runs/run-store";
import { mapInTurns, yieldToRequests } from "@/lib/utils/event-loop";

/** A run as one turn of a conversation. An earlier turn counts only up to the event `to`. */
export type StoredTurn = StoredRun & { to?: number };

/** A run and its earlier turns, the earliest first; empty if there is no such run. */
export async function turnsUpTo(
  store: RunStore,
  runId: string,
  seq?: number,
): Promise<StoredTurn[]> {
  const turns: StoredTurn[] = [];
  let next: { runId: string; seq?: number } | undefined = { runId, seq };
  while (next) {
    const run: StoredRun | undefined = await store.get(next.runId);
    if (run) turns.push({ ...run, to: next.seq });
    next = run?.parent;
    await yieldToRequests();
  }
  return turns.reverse();
}

/** `preview` events have no request bodies and only the start of large results. `results` has the results in full. */
export function withEvents(
  store: RunStore,
  turns: StoredTurn[],
  detail: "preview" | "results",
): Promise<Run[]> {
  return mapInTurns(turns, async (turn) => ({
    ...turn,
    events: await (detail === "preview"
      ? store.eventPreviews(turn.id, { to: turn.to })
      : store.events(turn, { to: turn.to, requests: false })),
  }));
}

export function viewOf({ id, parent, startedAt, options, events, setup }: Run): RunView {
  const { variant, system, model } = setup;
  return { id, parent, startedAt, options, events, setup: { variant, system, model } };
}
