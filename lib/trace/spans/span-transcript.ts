import { stringifyJson } from "@/lib/utils/json";
import { openTelemetry } from "../transcripts/formats/open-telemetry";
import type {
  CallPiece,
  ResultPiece,
  Transcript,
  TranscriptPiece,
} from "../transcripts/transcript";
import { placeOfReply } from "./join-spans";
import {
  argumentsText,
  callsIn,
  type ModelSpan,
  periodBetween,
  type Span,
  type ToolSpan,
} from "./span";

function findCall(span: ToolSpan, calls: CallPiece[]): CallPiece | undefined {
  const fitting = calls.filter(({ id, name }) =>
    id && span.callId ? id === span.callId : name === span.name,
  );
  if (fitting.length < 2) return fitting[0];
  const wanted = argumentsText(span.input);
  return fitting.find(({ input }) => argumentsText(input) === wanted) ?? fitting[0];
}

/** What a request adds to the conversation, which ended with the reply to `last`. */
function newPieces(span: ModelSpan, last: ModelSpan | undefined): TranscriptPiece[] {
  if (!last) return [...span.history, ...span.input];
  const isRetry = last.error && stringifyJson(last.input) === stringifyJson(span.input);
  if (isRetry) return [];
  const place = placeOfReply(last, span.history);
  // What follows the reply in the history are steps whose own spans have not come.
  return [...(place < 0 ? [] : span.history.slice(place + 1)), ...span.input];
}

/** Merges the tools that ran since the reply to `last` with what the next request told the model. */
function withToolSpans(
  told: TranscriptPiece[],
  toolSpans: ToolSpan[],
  last: ModelSpan | undefined,
): TranscriptPiece[] {
  const pieces = [...told];
  const untold: TranscriptPiece[] = [];
  let calls = callsIn([...(last?.reply ?? []), ...told]);
  for (const span of toolSpans) {
    const call = findCall(span, calls);
    calls = calls.filter((each) => each !== call);
    const { id, name } = call ?? { id: span.callId, name: span.name };
    const ran: ResultPiece = {
      type: "result",
      id,
      name,
      content: span.output ?? span.error,
      isError: span.error !== undefined || undefined,
      period: span.period,
      inline: true,
    };
    const place = pieces.findIndex(
      (piece) =>
        piece.type === "result" &&
        !piece.period &&
        (id && piece.id ? piece.id === id : call && (!piece.name || piece.name === name)),
    );
    const result = pieces[place];
    // A span says when a tool ran and whether it failed, and the request what the model was told.
    if (result?.type === "result") {
      const [content, isError] = [result.content ?? ran.content, ran.isError ?? result.isError];
      pieces[place] = { ...result, content, isError, period: ran.period };
    }
    if (!call) untold.push({ type: "call", id, name, input: span.input });
    if (!result) untold.push(ran);
  }
  return last ? [...untold, ...pieces] : [...pieces, ...untold];
}

/** The spans of one conversation as a transcript. Content that was not recorded stays unknown. */
export function spanTranscript(spans: Span[]): Transcript {
  const requests = spans.filter((span) => span.kind === "model");
  const steps: TranscriptPiece[][] = [];
  let toolSpans: ToolSpan[] = [];
  let last: ModelSpan | undefined;
  for (const span of spans) {
    if (span.kind === "tool") {
      toolSpans.push(span);
      continue;
    }
    const { period, error, facts } = span;
    const told = withToolSpans(newPieces(span, last), toolSpans, last);
    // A tool without a span of its own ran at some time between the two requests.
    const gap = periodBetween(last?.period?.to ?? 0, period?.from ?? 0);
    steps.push(
      told.map((piece) => (piece.type === "result" ? { period: gap, ...piece } : piece)),
      [
        { type: "step-start" },
        ...span.reply,
        { type: "step-facts", ...facts, period, ...(error && { error }) },
      ],
    );
    [last, toolSpans] = [span, []];
  }
  steps.push(withToolSpans([], toolSpans, last));

  // An agent may offer other tools at each step.
  const tools = requests.flatMap((span) => span.tools ?? []);
  return {
    format: (requests[0] ?? spans[0])?.format ?? openTelemetry,
    model: requests.find(({ model }) => model)?.model,
    tools: [...new Map(tools.map((tool) => [stringifyJson(tool), tool])).values()],
    pieces: [...(requests.find(({ system }) => system.length > 0)?.system ?? []), ...steps.flat()],
  };
}
