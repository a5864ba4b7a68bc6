import { kindOf } from "@/lib/trace/spans/conventions";
import { describeSkipped, hasMessages } from "@/lib/trace/spans/read-spans";
import type { RawSpan, Span } from "@/lib/trace/spans/span";
import { plural } from "@/lib/utils/phrases";

const MAX_UNREAD_NAMED = 5;

/** OTLP's way to say what was not taken. With no rejected spans, the message is a warning. */
export type PartialSuccess = { rejectedSpans: number; errorMessage: string };

/** Undefined if all was understood. `earlier` are the stored spans of the same traces. */
export function partialSuccessOf(received: {
  spans: Span[];
  skipped: RawSpan[];
  earlier: Span[];
  withoutIds: number;
}): PartialSuccess | undefined {
  const { spans, skipped, earlier, withoutIds } = received;
  const shownTraces = new Set([...spans, ...earlier].map(({ traceId }) => traceId));
  // A span that only surrounds the calls, such as a web request or an agent, is no problem.
  const unknown = skipped.filter(
    (span) => !shownTraces.has(span.traceId) && (!kindOf(span) || hasMessages(span)),
  );
  const requests = spans.filter((span) => span.kind === "model");
  const pieces = requests.map(({ history, input, reply }) => [...history, ...input, ...reply]);
  const empty = pieces.filter(({ length }) => length === 0).length;
  const unread = new Set(
    pieces
      .flat()
      .flatMap((piece) => (piece.type === "unread" && !piece.isHarmless ? piece.what : [])),
  );
  const messages = [
    withoutIds > 0 && `Rejected ${plural(withoutIds, "span")} without a trace id or a span id.`,
    unknown.length > 0 && describeSkipped(unknown),
    unread.size > 0 &&
      `Whetstone did not read ${[...unread].slice(0, MAX_UNREAD_NAMED).join("; ")}.`,
    empty > 0 &&
      `The messages of ${plural(empty, "model call")} are missing. Turn on the capture of content in the instrumentation.`,
  ].filter(Boolean);
  return messages.length > 0
    ? { rejectedSpans: withoutIds + unknown.length, errorMessage: messages.join(" ") }
    : undefined;
}
