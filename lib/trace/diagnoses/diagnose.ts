import type { ResultEdit, RunEvent } from "@/lib/domain/event";
import type { CallRow } from "../timeline/rows";
import { timelineOf } from "../timeline/timeline";
import { answerFromNothing } from "./answer-from-nothing";
import { callLoop } from "./call-loop";
import { callWithoutResult } from "./call-without-result";
import { claimedAction } from "./claimed-action";
import { type Diagnosis, diagnosesOf, isJudged, type TurnContext } from "./diagnosis";
import { invalidArguments } from "./invalid-arguments";
import { inventedTool } from "./invented-tool";
import { malformedCall } from "./malformed-call";
import { providerError } from "./provider-error";
import { resultOutOfOrder } from "./result-out-of-order";
import { resultWithoutCall } from "./result-without-call";
import { retryWithoutWait } from "./retry-without-wait";
import { talkedInstead } from "./talked-instead";
import { truncation } from "./truncation";
import { unreadContent } from "./unread-content";
import { unrecoveredError } from "./unrecovered-error";

/** The problems that mislead the user are listed first. */
const CHECKS = [
  unreadContent,
  claimedAction,
  answerFromNothing,
  talkedInstead,
  unrecoveredError,
  callLoop,
  retryWithoutWait,
  callWithoutResult,
  resultWithoutCall,
  resultOutOfOrder,
  providerError,
  truncation,
  inventedTool,
  malformedCall,
  invalidArguments,
];

/** How many calls of earlier and of later turns are examined. The limit keeps the time linear. */
const MAX_NEARBY_CALLS = 200;

/** A fork is judged by what its model was told. */
function applyEdit(calls: CallRow[], { callId, result, isError }: ResultEdit): void {
  const call = calls.find(({ start }) => start.callId === callId);
  if (call?.end) call.end = { ...call.end, result, outcome: isError ? "tool-error" : "ok" };
}

/** What went wrong in each turn of a conversation. A turn that has not ended is not judged. */
export function diagnose(turns: RunEvent[][]): Diagnosis[][] {
  return [...diagnoseInTurn(turns)];
}

/** The same, a turn at a time, for a caller that pauses between them. */
export function* diagnoseInTurn(turns: RunEvent[][]): Generator<Diagnosis[]> {
  const timelines = turns.map((events) => timelineOf(events));
  const all = timelines.flatMap(({ rows }) => rows.filter((row) => row.kind === "call"));
  for (const [first] of turns) if (first?.type === "result-edit") applyEdit(all, first);
  let [asked, end] = [0, 0];

  for (const [index, timeline] of timelines.entries()) {
    const own = timeline.rows.filter((row) => row.kind === "call");
    const start = end;
    end += own.length;
    if (timeline.question !== undefined) asked = start;
    if (!isJudged(timeline)) {
      yield [];
      continue;
    }
    const last = timeline.rows.findLast((row) => row.kind === "step");
    const evidence: TurnContext = {
      timeline,
      calls: own.filter(({ depth }) => depth === 1),
      before: all.slice(Math.max(start - MAX_NEARBY_CALLS, 0), start),
      reused: all.slice(asked, start),
      after: all.slice(end, end + MAX_NEARBY_CALLS),
      answer: last?.text && last.calls.length === 0 && !last.end?.error ? last : undefined,
      isLast: index === turns.length - 1,
    };
    yield diagnosesOf(CHECKS, evidence);
  }
}
