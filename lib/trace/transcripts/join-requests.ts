import type { Json } from "@/lib/domain/json";
import { LIMITS } from "@/lib/domain/limits";
import { listAt, stringifyJson } from "@/lib/utils/json";
import { conversationOf, isForModel, type SentConversation } from "./read-request";
import { contentOf, createReplyIndex, type ReplyMarks, shortHash } from "./reply-index";
import type { Transcript, TranscriptPiece, TranscriptRead } from "./transcript";

/** A server's log mixes the requests of many conversations. */
const MAX_OPEN_CONVERSATIONS = 500;

type Conversation = {
  /** Of its last request, which shows the most of it. */
  place: string;
  transcript: Transcript;
  questionHash?: string;
  /** Of its last request. */
  historyHash: string;
  /** Of the reply to its last request, if that was logged. */
  reply?: KnownReply;
  hasFailed?: boolean;
};
type KnownReply = { marks: ReplyMarks; conversation: Conversation };

const isFromModel = ({ type }: TranscriptPiece): boolean =>
  ["text", "reasoning", "call"].includes(type);

/** What a request adds to the one before it: what follows the last reply, and that reply too if it is new. */
function newPieces(asked: TranscriptPiece[], isReplyKnown: boolean): TranscriptPiece[] {
  const replyEnd = asked.findLastIndex(isFromModel) + 1;
  // The provider has stored the history, and only the instructions are sent again.
  if (replyEnd === 0) return asked.filter(({ type }) => type !== "system");
  if (isReplyKnown) return asked.slice(replyEnd).filter(({ type }) => type !== "step-facts");
  return asked.slice(asked.slice(0, replyEnd).findLastIndex(isForModel) + 1);
}

/** An agent may offer other tools at each step. */
function allTools(known: Json | undefined, more: Json | undefined): Json | undefined {
  if (!Array.isArray(known) || !Array.isArray(more)) return known ?? more;
  return [
    ...new Map([...listAt(known), ...more].map((tool) => [stringifyJson(tool), tool])).values(),
  ];
}

/** Unlike live traffic, a file may hold unrelated conversations with the same made-up call ids. */
function isSameConversation({ marks }: KnownReply, sent: SentConversation): boolean {
  const question = sent.questionBeforeReply;
  return (
    marks.historyHash === sent.hashBeforeReply ||
    question === undefined ||
    marks.questionHash === shortHash(question)
  );
}

/** Makes one transcript of the requests that go on from each other. All else passes through in order. */
export async function* joinRequests(
  reads: AsyncIterable<TranscriptRead>,
): AsyncGenerator<TranscriptRead> {
  const replies = createReplyIndex<KnownReply>();
  /** By the hash of their history: those whose last request failed, or was logged without its response. */
  const unanswered = new Map<string, Conversation>();
  /** The least recently continued comes first. */
  const held = new Set<Conversation | TranscriptRead>();
  let heldPieces = 0;

  function release(entry: Conversation | TranscriptRead): TranscriptRead {
    held.delete(entry);
    if ("transcript" in entry) heldPieces -= entry.transcript.pieces.length;
    if (!("historyHash" in entry)) return entry;
    if (entry.reply) replies.remove(entry.reply);
    if (unanswered.get(entry.historyHash) === entry) unanswered.delete(entry.historyHash);
    return { place: entry.place, transcript: entry.transcript };
  }

  function hold(entry: Conversation | TranscriptRead): void {
    held.add(entry);
    if ("transcript" in entry) heldPieces += entry.transcript.pieces.length;
  }

  function findEarlier(sent: SentConversation): Conversation | undefined {
    const sameRequest = unanswered.get(sent.hash);
    if (sameRequest?.hasFailed) return sameRequest;
    const reply = replies.find(sent);
    if (reply && isSameConversation(reply, sent)) return reply.conversation;
    return unanswered.get(sent.hashBeforeReply);
  }

  /** Undefined for a transcript that is no request, such as a list of messages that ends with the answer. */
  function conversationWith(
    place: string,
    { request, ...transcript }: Transcript,
  ): Conversation | undefined {
    if (!request) return undefined;
    const asked = transcript.pieces.slice(0, request.replyStart);
    const replied = transcript.pieces.slice(request.replyStart);
    if (asked.findLastIndex(isForModel) <= asked.findLastIndex(isFromModel)) return undefined;

    const sent = conversationOf({ ...transcript, pieces: asked }, request.body);
    const earlier = findEarlier(sent);
    const question = sent.question ?? sent.questionBeforeReply;
    const conversation: Conversation = {
      place,
      transcript: earlier?.transcript ?? transcript,
      questionHash: question === undefined ? earlier?.questionHash : shortHash(question),
      historyHash: sent.hash,
      hasFailed: replied.some((piece) => piece.type === "step-facts" && piece.error),
    };
    if (earlier) {
      release(earlier);
      const isRetry = earlier.historyHash === sent.hash;
      const added = isRetry ? [] : newPieces(asked, earlier.reply !== undefined);
      for (const piece of [...added, { type: "step-start" } as const, ...replied])
        earlier.transcript.pieces.push(piece);
      earlier.transcript.tools = allTools(earlier.transcript.tools, transcript.tools);
      earlier.transcript.model ??= transcript.model;
    }

    if (replied.some(isFromModel)) {
      const text = replied.map((piece) => (piece.type === "text" ? piece.text : "")).join("");
      const marks = {
        ...contentOf({ text, calls: replied.filter((piece) => piece.type === "call") }),
        historyHash: sent.hash,
        questionHash: conversation.questionHash,
        references: [request.responseId, sent.conversationId].filter(Boolean),
      };
      conversation.reply = { marks, conversation };
      replies.add(conversation.reply);
    } else unanswered.set(sent.hash, conversation);
    return conversation;
  }

  try {
    for await (const read of reads) {
      hold(("transcript" in read && conversationWith(read.place, read.transcript)) || read);
      for (const entry of held) {
        const hasRoom =
          held.size <= MAX_OPEN_CONVERSATIONS && heldPieces <= LIMITS.transcriptMessages;
        if (hasRoom && "historyHash" in entry) break;
        yield release(entry);
      }
    }
  } catch (error) {
    // What arrived before an upload broke off is kept.
    yield* [...held].map(release);
    throw error;
  }
  yield* [...held].map(release);
}
