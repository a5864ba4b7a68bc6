import { createCallTracker, hasInjectedFault, type TrackedCall } from "@/lib/domain/call-tracker";
import type { EventOf, RunEvent } from "@/lib/domain/event";
import type { Reaction } from "@/lib/domain/reactions";
import type { RunSummary } from "@/lib/domain/run";
import type { CountsBySubject, RunLabels, RunOrigin } from "@/lib/domain/tally";
import { canonicalJson, parseJsonOrThrow, stringifyJson } from "@/lib/utils/json";
import type { Tables } from "../database/tables";
import { createRunTally, type EndedCall } from "./run-tally";

export type RunHead = { id: string; projectId: string; startedAt: number };
export type RunListFields = Pick<RunSummary, "prompt" | "model" | "variant" | "title"> & {
  origin: RunOrigin;
};
export type IndexedRun = RunHead & { heading: RunListFields };

/** Rows of the calls table, and once the run has ended what it adds to Insights. */
export type Indexed = {
  calls: Tables["calls"][];
  isWaitingForPerson?: boolean;
  ended?: RunLabels & { tally: CountsBySubject };
};

const MAX_NAME_LENGTH = 200;

const argumentsText = ({ start }: EndedCall): string =>
  start.arguments === undefined ? start.rawArguments : canonicalJson(start.arguments);

/** `items[3].sku` is the same field as `items[0].sku`. */
const fieldsOf = (parts: { path: string }[] = []): string[] => [
  ...new Set(parts.map(({ path }) => path.replace(/\[\d+\]/g, "[]").slice(0, MAX_NAME_LENGTH))),
];

export function refusedFields({ outcome, issues }: EventOf<"call-end">): string[] {
  return outcome === "invalid-arguments" ? fieldsOf(issues) : [];
}

function reactionTo(failed: EndedCall, next: EndedCall[], replied: boolean): Reaction {
  const again = next.filter(({ tool }) => tool === failed.tool);
  if (again.some(({ end }) => end.outcome === "ok")) return "recovered";
  if (again.length > 0) {
    const before = argumentsText(failed);
    return again.some((call) => argumentsText(call) === before) ? "repeated" : "changed";
  }
  if (next.length > 0) return "switched";
  return replied ? "answered" : "none";
}

/**
 * Takes a run's events in order, in any batches. A call gets its row when it ends or, if it failed,
 * once the next step has shown what the model did about it.
 */
export function createIndexer(run: IndexedRun): (events: RunEvent[]) => Indexed {
  const { origin, model, variant } = run.heading;
  const labels: RunLabels = { origin, model: `${model.provider}:${model.id}`, variant };
  const tally = createRunTally();
  const tracker = createCallTracker();
  let imported: EventOf<"imported"> | undefined;
  /** The model's own calls in this step, and its failed calls of the step before. */
  let current: EndedCall[] = [];
  let unanswered: EndedCall[] = [];
  let replied = false;
  let indexed: Indexed;

  function index(call: EndedCall, reaction?: Reaction): void {
    tally.addCall(call, reaction);
    const fields = [...new Set([...call.refused, ...call.repaired])];
    indexed.calls.push({
      run_id: run.id,
      seq: call.start.seq,
      end_seq: call.end.seq,
      project_id: run.projectId,
      started_at: run.startedAt,
      ...labelColumns(labels),
      tool: stringifyJson(call.tool),
      outcome: call.end.outcome,
      attempts: call.attempts,
      latency_ms: call.latencyMs ?? null,
      mock: call.mock ? 1 : 0,
      injected: call.injected ? 1 : 0,
      repaired: call.repaired.length > 0 ? 1 : 0,
      fields: fields.length > 0 ? stringifyJson(fields) : null,
      reaction: reaction ?? null,
    });
  }

  function endStep(): void {
    for (const call of unanswered) index(call, reactionTo(call, current, replied));
    unanswered = current.filter(({ end }) => end.outcome !== "ok");
    [current, replied] = [[], false];
  }

  function endCall(call: TrackedCall, end: EventOf<"call-end">): void {
    const { start, mock, attempts } = call;
    const from = imported?.timed && end.at > start.at ? start.at : attempts[0]?.start.at;
    const wasStopped = end.outcome === "cancelled" || end.outcome === "interrupted";
    const ended: EndedCall = {
      start,
      mock,
      attempts: attempts.length,
      injected: hasInjectedFault(call),
      repaired: fieldsOf(call.repairs),
      end,
      tool: (start.toolId ?? start.name).slice(0, MAX_NAME_LENGTH),
      name: start.name.slice(0, MAX_NAME_LENGTH),
      latencyMs: from === undefined || wasStopped ? undefined : end.at - from,
      refused: refusedFields(end),
    };
    if (start.parentId === undefined) current.push(ended);
    if (start.parentId !== undefined || end.outcome === "ok") index(ended);
  }

  function take(event: RunEvent): void {
    const call = tracker.take(event);
    switch (event.type) {
      case "imported":
        imported = event;
        if (origin !== "experiment") labels.origin = "imported";
        break;
      case "step-start":
        endStep();
        break;
      case "step-end":
        replied = !event.error && event.finish !== "cancelled";
        if (replied) tally.addReply(event.usage);
        break;
      case "call-end":
        if (call) endCall(call, event);
        break;
      case "run-end":
        endStep();
        for (const call of unanswered) index(call, "none");
        indexed.ended = { ...labels, tally: tally.end(event.status) };
    }
  }

  return (events) => {
    indexed = { calls: [] };
    for (const event of events) take(event);
    return { ...indexed, isWaitingForPerson: tracker.isWaitingForPerson() };
  };
}

export function labelColumns({ origin, model, variant }: RunLabels): RunLabels {
  return { origin, model: stringifyJson(model), variant: stringifyJson(variant) };
}

export function labelsOf({ origin, model, variant }: RunLabels): RunLabels {
  return { origin, model: parseJsonOrThrow(model), variant: parseJsonOrThrow(variant) };
}

export function indexedRun(row: Tables["runs"]): IndexedRun {
  const heading: RunListFields = parseJsonOrThrow(row.heading);
  return { id: row.id, projectId: row.project_id, startedAt: row.started_at, heading };
}
