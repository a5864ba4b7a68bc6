import { createHash } from "node:crypto";
import type { Json, JsonObject } from "@/lib/domain/json";
import type { Message } from "@/lib/domain/message";
import { messageOf } from "@/lib/utils/errors";
import { asText, isObject, listAt, textAt } from "@/lib/utils/json";
import { historyOf } from "../history";
import { readBody } from "./read-body";
import type { CallPiece, ResultPiece, Transcript, TranscriptPiece } from "./transcript";
import { transcriptEvents } from "./transcript-events";

/** A request's conversation, split around the model's last reply in it. */
export type SentConversation = {
  system: string;
  tools: Json;
  /** Why the messages could not be read, if they could not. */
  problem?: string;
  /** The hash of the whole history. The next request has it as `hashBeforeReply`. */
  hash: string;
  hashBeforeReply: string;
  /** The user's last message before the reply. */
  questionBeforeReply?: string;
  reply?: { text: string; calls: CallPiece[] };
  /** The ids by which it refers to history that the provider keeps. */
  references: string[];
  /** In the Responses API, the stored conversation that the reply is added to. */
  conversationId: string;
  /** All that follows the reply, in order, with system messages and content that was not read. */
  newPieces: TranscriptPiece[];
  /** The results among them. */
  results: ResultPiece[];
  /** Text that came in the same message as the results. */
  besideResults?: string;
  question?: string;
  /** Everything before `question`. */
  earlierMessages: () => Message[];
};

export const isForModel = ({ type }: TranscriptPiece): boolean =>
  type === "user" || type === "result";

/** The text of the pieces of one type, as paragraphs. */
function textIn(pieces: TranscriptPiece[], type: "system" | "user" | "text"): string {
  return pieces.flatMap((piece) => (piece.type === type ? piece.text : [])).join("\n\n");
}

function hashedText(piece: TranscriptPiece): string {
  if (piece.type === "call") return `${piece.id}\0${piece.name}\0${asText(piece.input ?? "")}`;
  if (piece.type === "result") return asText(piece.content ?? "");
  return piece.type === "user" || piece.type === "text" ? piece.text : "";
}

const isReference = (item: Json): boolean => textAt(item, "type") === "item_reference";

/**
 * The Responses API takes its input as plain text too, and a stored item as only its id.
 * Gemini takes one message, or one part, in place of a list of them.
 */
function withPlainInput(body: JsonObject): JsonObject {
  const { input, contents } = body;
  if (isObject(contents)) {
    return {
      ...body,
      contents: [{ role: "user", ...contents, parts: [contents.parts ?? []].flat() }],
    };
  }
  if (typeof input === "string") return { ...body, input: [{ role: "user", content: input }] };
  if (!Array.isArray(input)) return body;
  const stored = { role: "assistant", content: "[a reply that the provider has stored]" };
  return { ...body, input: input.map((item) => (isReference(item) ? stored : item)) };
}

function lastReferencedItem(body: Json): string {
  const last = listAt(body, "input").findLast(
    (item) => textAt(item, "role") !== "user" && !textAt(item, "type").endsWith("_output"),
  );
  return last && isReference(last) ? textAt(last, "id") : "";
}

function readTranscript(body: JsonObject): Transcript & { problem?: string } {
  try {
    return readBody(withPlainInput(body));
  } catch (error) {
    const format = { label: "", provider: "compatible" } as const;
    return { format, tools: body.tools, pieces: [], problem: messageOf(error) };
  }
}

export function readConversation(body: JsonObject): SentConversation {
  const transcript = readTranscript(body);
  return { ...conversationOf(transcript, body), problem: transcript.problem };
}

/** The same for a request whose messages have been read already. */
export function conversationOf(transcript: Transcript, body: Json): SentConversation {
  const { format, pieces: all, tools = [] } = transcript;
  const spoken = all.filter(({ type }) => type !== "system" && type !== "unread");
  // Words of the model at the very end are a start that the agent gives it to go on from.
  const pieces = spoken.slice(0, spoken.findLastIndex(isForModel) + 1);
  const replyEnd = pieces.findLastIndex((piece) => !isForModel(piece)) + 1;
  const replyStart = pieces.slice(0, replyEnd).findLastIndex(isForModel) + 1;
  const before = pieces.slice(0, replyStart);
  const reply = pieces.slice(replyStart, replyEnd);
  const after = pieces.slice(replyEnd);
  const lastOfReply = reply.at(-1);

  const conversationId = textAt(body, "conversation") || textAt(body, "conversation", "id");
  const storedHistory = [textAt(body, "previous_response_id"), conversationId];
  const hash = createHash("sha256").update(storedHistory.join());
  const hashOf = (more: TranscriptPiece[]): string =>
    hash
      .update(more.map((piece) => `${hashedText(piece)}\0`).join(""))
      .copy()
      .digest("base64url");
  const hashBeforeReply = hashOf(before);
  const questionEnd =
    before.findLastIndex((piece) => piece.type === "user" && !piece.besideResult) + 1;
  const questionStart = before.slice(0, questionEnd).findLastIndex(({ type }) => type !== "user");
  const results = after.filter((piece) => piece.type === "result");
  const calls = reply.filter((piece) => piece.type === "call");
  const isBeside = (piece: TranscriptPiece): boolean =>
    results.length > 0 && piece.type === "user" && piece.besideResult === true;

  return {
    system: textIn(all, "system"),
    tools,
    hashBeforeReply,
    hash: hashOf([...reply, ...after]),
    questionBeforeReply: textIn(before.slice(questionStart + 1, questionEnd), "user") || undefined,
    reply: reply.length > 0 ? { text: textIn(reply, "text"), calls } : undefined,
    references: [...storedHistory, lastReferencedItem(body)].filter(Boolean),
    conversationId,
    newPieces: all.slice(lastOfReply ? all.lastIndexOf(lastOfReply) + 1 : 0),
    results,
    besideResults: textIn(after.filter(isBeside), "user") || undefined,
    question:
      textIn(
        after.filter((piece) => !isBeside(piece)),
        "user",
      ) || undefined,
    earlierMessages() {
      if (reply.length === 0) return [];
      const earlier = { format, pieces: [...before, ...reply, ...results] };
      return historyOf(transcriptEvents(earlier, new Map()).flatMap(({ events }) => events));
    },
  };
}
