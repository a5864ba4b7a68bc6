import type { EventDraft, RunEvent } from "@/lib/domain/event";
import { stringifyJson } from "@/lib/utils/json";
import type { NeededBlobs } from "../blobs/stored-blobs";
import { createIndexer, type IndexedRun } from "../calls/call-index";
import { tallyRows } from "../calls/tallies";
import type { Append } from "./commit";
import { type LargeFields, type PackBody, splitEvent } from "./event-preview";

type PendingCommit = Append & { preview: RunEvent[] };

/** Holds a run's events between commits. */
export type RunBuffer = {
  /** Does nothing once the run has ended. */
  add: (draft: EventDraft, at: number, packBody?: PackBody) => void;
  lastSeq: () => number;
  /** Hands over all that has been added since the last time. */
  take: () => PendingCommit;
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
  run: IndexedRun,
  start: { newRun?: Append["newRun"]; setup?: NeededBlobs["setup"]; past?: RunEvent[] },
): RunBuffer {
  const index = createIndexer(run);
  index(start.past ?? []);
  let { newRun, setup } = start;
  let blobs: NeededBlobs["own"] = new Map();
  let pending: { preview: RunEvent; largeFields?: LargeFields }[] = [];
  let state: Append["state"];
  let seq = start.past?.length ?? 0;
  let ended = false;
  let wasWaiting = false;

  return {
    add(draft, at, packBody) {
      if (ended) return;
      const last = pending.at(-1)?.preview;
      if (last && "text" in last && "text" in draft && continues(last, draft)) {
        last.text += draft.text;
        return;
      }
      const event = { ...draft, seq, at };
      pending.push(
        packBody
          ? { preview: event, largeFields: { body: packBody(blobs) } }
          : splitEvent(event, blobs),
      );
      seq += 1;
      ended = event.type === "run-end";
      if (event.type === "run-end") state = { status: event.status, duration_ms: at };
    },

    lastSeq: () => seq - 1,

    take() {
      const preview = pending.map((each) => each.preview);
      const events = pending.map((each) => ({
        run_id: run.id,
        seq: each.preview.seq,
        body: stringifyJson(each.preview),
        bulk: each.largeFields ? stringifyJson(each.largeFields) : null,
      }));
      const indexed = index(preview);
      const { isWaitingForPerson: waiting = false } = indexed;
      if (!ended && waiting !== wasWaiting)
        state = { status: waiting ? "waiting" : "running", duration_ms: null };
      wasWaiting = waiting;
      const rows = { events, calls: indexed.calls, tallies: tallyRows(run, indexed) };
      const needed = { projectId: run.projectId, own: blobs, setup };
      const taken = { runId: run.id, newRun, state, ...rows, blobs: needed, preview };
      [newRun, setup, state, pending, blobs] = [undefined, undefined, undefined, [], new Map()];
      return taken;
    },
  };
}
