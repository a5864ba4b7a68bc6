import type { EventDraft, RunEvent } from "@/lib/domain/event";
import { isOnPerson } from "@/lib/domain/waits";
import type { Blobs } from "./blobs";
import { createCallIndexer, type RunHead } from "./call-index";
import type { Append } from "./commit";
import { type Bulk, splitEvent } from "./event-bulk";

export type Taken = Omit<Append, "blobs"> & { blobs: Blobs; light: RunEvent[] };

/** Holds a run's events between commits. */
export type RunBuffer = {
  /** Does nothing once the run has ended. */
  add: (draft: EventDraft, at: number) => void;
  lastSeq: () => number;
  /** Hands over all that has been added since the last time. */
  take: () => Taken;
};

function continues(last: RunEvent, draft: EventDraft): boolean {
  return (
    last.type === "step-delta" &&
    draft.type === "step-delta" &&
    last.step === draft.step &&
    last.part === draft.part &&
    last.call === draft.call &&
    (draft.name === undefined || draft.name === last.name)
  );
}

export function createRunBuffer(
  run: RunHead,
  start: { newRun?: Append["newRun"]; blobs?: Blobs; past?: RunEvent[] },
): RunBuffer {
  const indexCall = createCallIndexer(run);
  for (const event of start.past ?? []) indexCall(event);
  const awaitingPerson = new Set<string>();
  let { newRun, blobs = new Map() } = start;
  let pending: { light: RunEvent; bulk?: Bulk }[] = [];
  let state: Append["state"];
  let seq = start.past?.length ?? 0;
  let ended = false;

  function trackState(event: RunEvent): void {
    const waited = awaitingPerson.size > 0;
    if (event.type === "call-wait" && isOnPerson(event.on)) awaitingPerson.add(event.callId);
    else if (event.type !== "notice" && "callId" in event) awaitingPerson.delete(event.callId);

    if (event.type === "run-end") {
      state = { status: event.status, duration_ms: event.at };
      ended = true;
    } else if (waited !== awaitingPerson.size > 0) {
      state = { status: waited ? "running" : "waiting", duration_ms: null };
    }
  }

  return {
    add(draft, at) {
      if (ended) return;
      const last = pending.at(-1)?.light;
      if (last && "text" in last && "text" in draft && continues(last, draft)) {
        last.text += draft.text;
        return;
      }
      const event = { ...draft, seq, at };
      pending.push(splitEvent(event, blobs));
      seq += 1;
      trackState(event);
    },

    lastSeq: () => seq - 1,

    take() {
      const light = pending.map((each) => each.light);
      const events = pending.map((each) => ({
        run_id: run.id,
        seq: each.light.seq,
        body: JSON.stringify(each.light),
        bulk: each.bulk ? JSON.stringify(each.bulk) : null,
      }));
      const calls = light.flatMap((event) => indexCall(event) ?? []);
      const taken = { runId: run.id, newRun, state, events, calls, blobs, light };
      [newRun, state, pending, blobs] = [undefined, undefined, [], new Map()];
      return taken;
    },
  };
}
