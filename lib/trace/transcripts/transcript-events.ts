import type { EventDraft, RunEvent } from "@/lib/domain/event";
import type { AssistantPart, CallPart } from "@/lib/domain/message";
import { groupBy } from "@/lib/utils/collections";
import { asText, parseJson } from "@/lib/utils/json";
import { describedCallNotice } from "../described-call";
import { judgeCall, type Offered } from "./judge-call";
import type { Period, ResultPiece, Transcript, UnreadPiece } from "./transcript";
import { type PairedCall, type TranscriptStep, type TranscriptTurn, turnsOf } from "./turns";

/** `startedAt` is set only where the transcript has times. */
type ImportedTurn = { startedAt?: number; events: RunEvent[] };

const MAX_UNMATCHED_RESULT_LENGTH = 2_000;

function callsIn({ parts }: TranscriptStep): PairedCall[] {
  return parts.filter((part) => part.type === "call");
}

/** From its first step to the end of its last, if every step and every answered call has times. */
function periodOf({ steps }: TranscriptTurn): Period | undefined {
  let whole: Period | undefined;
  for (const step of steps) {
    const results = "parts" in step ? callsIn(step).flatMap(({ result }) => result ?? []) : [];
    for (const { period } of [step, ...results]) {
      if (!period) return undefined;
      whole = {
        from: Math.min(whole?.from ?? period.from, period.from),
        to: Math.max(whole?.to ?? 0, period.to),
      };
    }
  }
  return whole;
}

export function unmatchedResultNotice({ id, name, content }: ResultPiece): EventDraft {
  const about = [name, id]
    .filter(Boolean)
    .map((each) => `\`${each}\``)
    .join(" ");
  const message = `${about} ${asText(content ?? "").slice(0, MAX_UNMATCHED_RESULT_LENGTH)}`.trim();
  return { type: "notice", from: "transcript", kind: "result-without-call", message };
}

/** One notice for each kind of content that a turn has and that was not read. */
export function unreadNotices(pieces: UnreadPiece[]): EventDraft[] {
  return [...groupBy(pieces, ({ what }) => what)].map(([what, alike]) => {
    const times = alike.length > 1 ? ` (${alike.length.toLocaleString("en")} times)` : "";
    const kind = alike[0]?.isHarmless ? "left-out" : "unread-content";
    return {
      type: "notice",
      from: "transcript",
      kind,
      message: `Whetstone did not read ${what}${times}.`,
    };
  });
}

/** A run's events for each turn. With no tools `offered`, names and schemas are not judged. */
export function transcriptEvents({ format, pieces }: Transcript, offered: Offered): ImportedTurn[] {
  const turns = turnsOf(pieces);
  const called = pieces.flatMap((piece) => (piece.type === "call" ? piece.name : []));
  const names = [...new Set([...offered.keys(), ...called])];
  const toolsInferred = offered.size === 0 && called.length > 0;
  const ids = new Set<string>();

  function partOf(call: PairedCall, step: TranscriptStep): CallPart {
    let id = call.id;
    while (!id || ids.has(id)) id = `${id || "call"}_${ids.size + 1}`;
    ids.add(id);
    const written = asText(call.input ?? "");
    const truncated =
      step.finish === "length" && call === step.parts.at(-1) && parseJson(written) === undefined;
    return {
      type: "call",
      id,
      name: call.name,
      arguments: written,
      ...(truncated && { truncated }),
    };
  }

  return turns.map((turn) => {
    const period = periodOf(turn);
    const events: RunEvent[] = [];
    function emit(draft: EventDraft, time = period?.from): void {
      const at = period && time ? Math.round((time - period.from) * 10) / 10 : 0;
      events.push(Object.assign(draft, { seq: events.length, at }));
    }

    function emitCall(call: PairedCall, part: CallPart, step: number, replyEnd?: number): void {
      const { id: callId, name } = part;
      const { end, notices, arguments: input } = judgeCall(call, part, offered);
      const { from = replyEnd, to = replyEnd } = call.result?.period ?? {};
      const toolId = end.outcome === "unknown-tool" ? undefined : name;
      emit(
        {
          type: "call-start",
          callId,
          step,
          name,
          toolId,
          rawArguments: part.arguments,
          arguments: input,
        },
        from,
      );
      for (const notice of notices) emit({ type: "notice", callId, ...notice }, from);
      emit({ type: "call-end", callId, ...end }, to);
    }

    function emitStep(reply: TranscriptStep, step: number): void {
      const { usage = {}, period: { from, to } = {} as Partial<Period> } = reply;
      const calls = new Map(callsIn(reply).map((call) => [call, partOf(call, reply)]));
      const parts = reply.parts.flatMap((part): AssistantPart | [] =>
        part.type === "call" ? (calls.get(part) ?? []) : part,
      );
      const error = reply.error
        ? ({ kind: "server", message: reply.error, retryable: false } as const)
        : undefined;
      const finish = error ? "error" : (reply.finish ?? (calls.size > 0 ? "tool-calls" : "stop"));
      emit({ type: "step-start", step, toolChoice: "auto" }, from);
      emit({ type: "step-end", step, parts, finish, usage, error }, to);
      const talk = calls.size === 0 && names.length > 0 && describedCallNotice(parts, names);
      if (talk) emit({ type: "notice", step, ...talk }, to);
      for (const [call, part] of calls) emitCall(call, part, step, to);
      for (const text of reply.besideResults ?? [])
        emit(
          { type: "user-message", text, by: "agent" },
          period && period.from + (events.at(-1)?.at ?? 0),
        );
    }

    emit({ type: "imported", format: format.label, timed: period !== undefined, toolsInferred });
    if (turn.question !== undefined)
      emit({ type: "user-message", text: turn.question, by: "user" });
    for (const notice of unreadNotices(turn.unread)) emit(notice);
    let number = 0;
    let reason: string | undefined;
    for (const step of turn.steps) {
      if ("parts" in step) {
        emitStep(step, ++number);
        reason = step.error;
      } else emit(unmatchedResultNotice(step), step.period?.from);
    }
    emit({ type: "run-end", status: reason ? "failed" : "completed", reason }, period?.to);
    return { startedAt: period?.from, events };
  });
}
