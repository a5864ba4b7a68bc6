import type { Json } from "@/lib/domain/json";
import type { TranscriptRead } from "../transcripts/transcript";
import { joinSpans } from "./join-spans";
import { langfuseSpans } from "./langfuse";
import { langSmithSpans } from "./langsmith";
import { otlpSpans } from "./otlp";
import { describeSkipped, hasMessages, readSpans } from "./read-spans";
import type { Span } from "./span";
import { spanTranscript } from "./span-transcript";

/** A collector writes a trace's spans over several lines, mixed with those of other traces. */
const MAX_OPEN_TRACES = 500;

export type SpanFile = {
  /** Takes a value of the file, and gives the conversations that have ended. Undefined if it holds no spans. */
  add: (value: Json) => TranscriptRead[] | undefined;
  /** Gives the remaining conversations. */
  end: () => TranscriptRead[];
};

/** Gathers the spans of one file, without holding all of a large one. */
export function createSpanFile(): SpanFile {
  let open: Span[] = [];
  let recentTraces = new Set<string>();
  const tracesWithCalls = new Set<string>();
  /** The first span that was skipped, and each later one with messages. */
  const skipped: { traceId: string; name: string; hasMessages: boolean }[] = [];

  function close(keptTraces: Set<string>): TranscriptRead[] {
    const conversations = joinSpans(open).map(({ spans }) => spans);
    const isKept = (spans: Span[]): boolean => spans.some(({ traceId }) => keptTraces.has(traceId));
    open = conversations.filter(isKept).flat();
    recentTraces = new Set();
    return conversations
      .filter((spans) => !isKept(spans))
      .map((spans) => ({ place: `trace ${spans[0]?.traceId}`, transcript: spanTranscript(spans) }));
  }

  return {
    add(value) {
      const sent = otlpSpans(value) ?? langfuseSpans(value) ?? langSmithSpans(value);
      if (!sent) return undefined;
      const { spans, skipped: others } = readSpans(sent);
      for (const span of others) {
        if (skipped.length > 0 && !hasMessages(span)) continue;
        skipped.push({ traceId: span.traceId, name: span.name, hasMessages: hasMessages(span) });
      }
      for (const span of spans) {
        open.push(span);
        recentTraces.add(span.traceId);
        tracesWithCalls.add(span.traceId);
      }
      return recentTraces.size > MAX_OPEN_TRACES ? close(recentTraces) : [];
    },
    end() {
      const unread = skipped.filter(
        (span) =>
          tracesWithCalls.size === 0 || (span.hasMessages && !tracesWithCalls.has(span.traceId)),
      );
      const problems = unread.length > 0 ? [{ place: "", problem: describeSkipped(unread) }] : [];
      return [...close(new Set()), ...problems];
    },
  };
}
