import { stringifyJson } from "@/lib/utils/json";
import type { CallPiece } from "../transcripts/transcript";
import { callsIn, type ModelSpan, type Span, spanKey, type ToolSpan } from "./span";

/** The spans of one conversation, in order. They may come from several traces. */
export type SpanConversation = { spans: Span[]; lastRequest?: ModelSpan };

/** A trace may hold very many conversations. A span is compared with its latest ones. */
const MAX_COMPARED = 200;

function append<Item>(lists: Map<string, Item[]>, key: string, item: Item): void {
  if (!lists.get(key)?.push(item)) lists.set(key, [item]);
}

/** Each span once, in order. Two libraries may record the same call, one span inside the other. */
function distinctSpans(all: Span[]): Span[] {
  const spans = new Map<string, Span>();
  for (const [index, span] of all.entries()) {
    const key = span.id ? spanKey(span) : `${index}`;
    if (!spans.has(key)) spans.set(key, span);
  }
  const repeats = new Set<Span>();
  for (const span of spans.values()) {
    const parent = spans.get(spanKey({ ...span, id: span.parentId }));
    if (parent?.kind !== span.kind) continue;
    repeats.add(span.kind === "model" && (span.replyKey || span.error) ? parent : span);
  }
  return [...spans.values()]
    .filter((span) => !repeats.has(span))
    .sort(
      ({ period: a }, { period: b }) =>
        (a?.from ?? 0) - (b?.from ?? 0) || (a?.to ?? 0) - (b?.to ?? 0),
    );
}

/** Where a history has the end of this request's reply, or -1. */
export function placeOfReply({ reply }: ModelSpan, history: ModelSpan["history"]): number {
  const end = reply.findLast(({ type }) => type === "call" || type === "text");
  return history.findLastIndex((piece) =>
    piece.type === "call" && end?.type === "call"
      ? piece.id === end.id && piece.name === end.name
      : piece.type === "text" && end?.type === "text" && piece.text === end.text,
  );
}

function firstQuestion({ history, input }: ModelSpan): string | undefined {
  const piece = [...history, ...input].find(({ type }) => type === "user");
  return piece?.type === "user" ? piece.text : undefined;
}

/** For a request whose history was trimmed, rewritten or not recorded, or whose earlier span has not come. */
function findInTrace(span: ModelSpan, inTrace: SpanConversation[]): SpanConversation | undefined {
  const question = firstQuestion(span);
  const tests: ((last: ModelSpan, first: ModelSpan) => boolean)[] = [
    (last) => placeOfReply(last, span.history) >= 0,
    (last) =>
      last.reply.some(
        (piece) =>
          piece.type === "call" &&
          span.input.some((next) => next.type === "result" && next.id === piece.id),
      ),
    // A request without history starts a conversation, unless it repeats one that failed.
    (last, first) =>
      firstQuestion(first) === question && (span.historyKey !== undefined || !!last.error),
    (last) => question === undefined && last.parentId === span.parentId,
    () => question === undefined,
  ];
  for (const test of tests) {
    const found = inTrace.findLast(({ spans, lastRequest }) => {
      const first = spans.find((each) => each.kind === "model");
      return first && lastRequest && test(lastRequest, first);
    });
    if (found) return found;
  }
  return inTrace.findLast(({ lastRequest }) => !lastRequest);
}

/** `withCallId` are those of any trace: without a context manager, a tool's span has a trace of its own. */
function findCaller(
  span: ToolSpan,
  inTrace: SpanConversation[],
  withCallId: SpanConversation[] = [],
): SpanConversation | undefined {
  const calls = ({ lastRequest }: SpanConversation): CallPiece[] =>
    callsIn(lastRequest?.reply ?? []);
  const hasId = (conversation: SpanConversation): boolean =>
    calls(conversation).some(({ id }) => id !== "" && id === span.callId);
  return (
    inTrace.findLast(hasId) ??
    inTrace.findLast((each) => calls(each).some(({ name }) => name === span.name)) ??
    inTrace.findLast(({ lastRequest }) => lastRequest?.parentId === span.parentId) ??
    inTrace.at(-1) ??
    withCallId.findLast(hasId)
  );
}

/** Every request repeats the conversation so far. Only what is new is kept. */
function withoutRepeats(span: ModelSpan, { spans, lastRequest }: SpanConversation): ModelSpan {
  if (!span.historyKey || span.historyKey !== lastRequest?.replyKey) return span;
  const earlier = spans.findLast((each) => each.kind === "model" && each.tools);
  const hasSameTools =
    earlier?.kind === "model" && stringifyJson(earlier.tools) === stringifyJson(span.tools);
  return { ...span, history: [], system: [], tools: hasSameTools ? undefined : span.tools };
}

/**
 * Sorts spans into conversations, whatever order they came in. A trace may hold several, as with
 * sub-agents. One may also cover many traces, as when only the model's client is instrumented.
 */
export function joinSpans(all: Span[]): SpanConversation[] {
  const conversations: SpanConversation[] = [];
  const byTrace = new Map<string, SpanConversation[]>();
  /** By the key of their last reply. */
  const byReply = new Map<string, SpanConversation[]>();
  const byCallId = new Map<string, SpanConversation[]>();

  function findByHistory({ historyKey }: ModelSpan, inTrace: SpanConversation[]) {
    if (!historyKey) return undefined;
    const fits = ({ lastRequest }: SpanConversation): boolean =>
      lastRequest?.replyKey === historyKey ||
      (lastRequest?.error !== undefined && lastRequest.historyKey === historyKey);
    return inTrace.findLast(fits) ?? byReply.get(historyKey)?.findLast(fits);
  }

  for (const span of distinctSpans(all)) {
    const inTrace = byTrace.get(span.traceId)?.slice(-MAX_COMPARED) ?? [];
    const known =
      span.kind === "tool"
        ? findCaller(span, inTrace, byCallId.get(span.callId))
        : (findByHistory(span, inTrace) ?? findInTrace(span, inTrace));
    const conversation = known ?? { spans: [] };
    if (!known) conversations.push(conversation);
    if (!inTrace.includes(conversation)) append(byTrace, span.traceId, conversation);
    if (span.kind === "model") {
      conversation.lastRequest = withoutRepeats(span, conversation);
      if (span.replyKey) append(byReply, span.replyKey, conversation);
      for (const { id } of callsIn(span.reply)) append(byCallId, id, conversation);
    }
    conversation.spans.push(span.kind === "model" ? (conversation.lastRequest ?? span) : span);
  }
  return conversations;
}
