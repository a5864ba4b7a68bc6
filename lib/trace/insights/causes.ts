import { hasInjectedFault } from "@/lib/domain/call-tracker";
import type { EventOf } from "@/lib/domain/event";
import type { CallFilter, CauseInRun } from "@/lib/domain/insights";
import { asText, stringifyJson } from "@/lib/utils/json";
import { code } from "@/lib/utils/phrases";
import { diagnoseInTurn } from "../diagnoses/diagnose";
import type { Diagnosis } from "../diagnoses/diagnosis";
import { quietFailures, type TurnWithSetup } from "../diagnoses/quiet-failures";
import { failureMessage } from "../timeline/flags";
import type { CallRow, Row } from "../timeline/rows";
import { timelineOf } from "../timeline/timeline";
import { errorPattern } from "./error-pattern";
import { REMEDIES, REPAIRED, RETRIED, type Remedy, TEMPORARY_ERROR } from "./remedies";

const MAX_NAME_LENGTH = 200;
const MAX_MESSAGE_LENGTH = 300;
/** The weight of a run whose call a guard rescued, where a failure has weight 1. */
const RESCUED_WEIGHT = 0.25;

/** These diagnoses restate a failed call or request, which is already a cause. */
const RESTATED = [
  "invented-tool",
  "malformed-call",
  "invalid-arguments",
  "unrecovered-error",
  "provider-error",
];

/** `items[3].sku` is the same field as `items[0].sku`. */
const fieldOf = (path = ""): string => path.replace(/\[\d+\]/g, "[]").slice(0, MAX_NAME_LENGTH);

const inField = (field: string): string => (field ? ` in ${code(field)}` : "");

function isTemporary({ errorClass, error }: EventOf<"call-end">): boolean {
  return errorClass === "transient" || error?.status === 429 || (error?.status ?? 0) >= 500;
}

function callCauses(call: CallRow): CauseInRun[] {
  const { start, end, repairs, attempts } = call;
  if (!end || hasInjectedFault(call)) return [];
  const tool = (start.toolId ?? start.name).slice(0, MAX_NAME_LENGTH);
  const causes: CauseInRun[] = [];

  /** `detail` ends the title, and tells this cause from others of the same tool and kind. */
  function add(remedy: Remedy, detail: string, filter: CallFilter, message = ""): void {
    causes.push({
      id: stringifyJson([tool, filter.only ?? filter.outcome, detail]),
      title: `${code(start.name.slice(0, MAX_NAME_LENGTH))} ${remedy.problem}${detail}`,
      advice: remedy.advice,
      place: remedy.tab && { toolId: tool, tab: remedy.tab },
      filter: { tool, injected: "no", ...filter },
      weight: filter.only ? RESCUED_WEIGHT : 1,
      row: call.key,
      message,
    });
  }

  const { outcome } = end;
  const message = failureMessage(end) ?? asText(end.result);
  const remedy = outcome === "tool-error" && isTemporary(end) ? TEMPORARY_ERROR : REMEDIES[outcome];
  const refused = outcome === "invalid-arguments" ? fieldOf(end.issues?.[0]?.path) : "";
  if (remedy) {
    const pattern =
      outcome === "tool-error" && errorPattern(end.error?.message ?? message, start.arguments);
    add(remedy, pattern ? ` with “${pattern}”` : inField(refused), { outcome }, message);
  }
  for (const { path, reason } of repairs) {
    const field = fieldOf(path);
    if (field !== refused || !remedy)
      add(REPAIRED, inField(field), { only: "repaired", field }, reason);
  }
  if (outcome === "ok" && attempts.length > 1)
    add(RETRIED, "", { only: "retried", outcome }, attempts[0]?.retry?.error.message);
  return causes;
}

function requestCause(rows: Row[]): CauseInRun[] {
  const step = rows.findLast((row) => row.kind === "step");
  const error = step?.end?.error;
  if (!step || !error || step.notices.some(({ from }) => from === "fault")) return [];
  const pattern = errorPattern(error.message);
  return [
    {
      id: stringifyJson(["request", pattern]),
      title: `The request to the model fails with “${pattern}”`,
      advice:
        "Retry a rate limit or an outage with a wait. Otherwise correct what the message names.",
      weight: 1,
      row: step.key,
      message: error.message,
    },
  ];
}

function diagnosisCause(diagnosis: Diagnosis, rows: Row[]): CauseInRun[] {
  const { kind, title, message, advice, heuristic, toolId, rowKey } = diagnosis;
  const row = rows.find(({ key }) => key === rowKey);
  if (RESTATED.includes(kind) || (row?.kind === "call" && hasInjectedFault(row))) return [];
  return [
    {
      id: stringifyJson([kind, toolId ?? null]),
      title: toolId === undefined ? title : `${title}, with ${code(toolId)}`,
      advice,
      heuristic,
      place: toolId === undefined ? undefined : { toolId, tab: "describe" },
      weight: 1,
      row: rowKey,
      message,
    },
  ];
}

/**
 * The causes of failure in each turn of a conversation, each where it first shows. Those of a turn
 * do not depend on later turns, so they can be stored. Injected faults are left out.
 */
export function* causesByTurn(turns: TurnWithSetup[]): Generator<CauseInRun[]> {
  const quiet = quietFailures(turns);
  let turn = 0;
  for (const found of diagnoseInTurn(turns.map(({ events }) => events))) {
    const diagnoses = [...(quiet[turn] ?? []), ...found];
    const { rows } = timelineOf(turns[turn++]?.events ?? []);
    const causes = new Map<string, CauseInRun>();
    for (const cause of [
      ...rows.flatMap((row) => (row.kind === "call" ? callCauses(row) : [])),
      ...requestCause(rows),
      ...diagnoses.flatMap((diagnosis) => diagnosisCause(diagnosis, rows)),
    ]) {
      if (!causes.has(cause.id))
        causes.set(cause.id, { ...cause, message: cause.message.slice(0, MAX_MESSAGE_LENGTH) });
    }
    yield [...causes.values()];
  }
}
