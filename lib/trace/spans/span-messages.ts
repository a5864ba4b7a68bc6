import type { Json } from "@/lib/domain/json";
import { nestsDeeperThan } from "@/lib/schema/walk";
import { isInputError } from "@/lib/utils/errors";
import { isObject, textAt, valueAt } from "@/lib/utils/json";
import { parseIfJson } from "../transcripts/formats/content";
import { readBody } from "../transcripts/read-body";
import { isMessage } from "../transcripts/read-messages";
import { unread } from "../transcripts/read-plain-part";
import { MAX_DEPTH, type Transcript } from "../transcripts/transcript";
import { aiSdkCalls, type MessageSource, REPLY_SOURCES, REQUEST_SOURCES } from "./conventions";
import type { RawSpan } from "./span";

type Messages = Omit<Transcript, "format">;

/** How JSON messages start. Text that starts so and does not parse was cut by a length limit. */
const JSON_START = /^\s*(\[\s*)*\{\s*"/;

function asRequest(value: Json): Json {
  if (typeof value === "string") return [{ role: "user", content: value }];
  return isMessage(value) ? [value] : value;
}

function asResponse(value: Json): Json {
  const first = Array.isArray(value) ? value[0] : undefined;
  if (Array.isArray(value) && textAt(first, "toolCallId"))
    return [{ role: "assistant", content: aiSdkCalls(value) }];
  // Further choices each have a finish reason, unlike the items of one reply.
  if (first && valueAt(first, "finish_reason") && valueAt(value, 1, "finish_reason"))
    return [first];
  const inner = valueAt(value, "content");
  return { response: isObject(inner) && isMessage(inner) ? inner : value };
}

function readSource(source: MessageSource, span: RawSpan, asBody: typeof asRequest): Messages {
  const value = parseIfJson(source.read(span));
  if (!value || (Array.isArray(value) && value.length === 0)) return { pieces: [] };
  if (typeof value === "string" && JSON_START.test(value))
    return { pieces: [unread("JSON that is cut or not valid in", source.name)] };
  if (nestsDeeperThan(value, MAX_DEPTH))
    return { pieces: [unread("JSON that nests too deep in", source.name)] };
  const notUnderstood = { pieces: [unread("the messages in", source.name)] };
  try {
    const messages = readBody(asBody(value));
    if (messages.pieces.every(({ type }) => type === "unread")) return notUnderstood;
    if (source.isFlattened && span.hasDroppedAttributes)
      messages.pieces.push(
        unread("what a limit on the number of attributes cut from", source.name),
      );
    return messages;
  } catch (error) {
    if (!isInputError(error)) throw error;
    return notUnderstood;
  }
}

/** From the first source that is read whole, or else from the first that has anything. */
function readBestSource(
  sources: MessageSource[],
  span: RawSpan,
  asBody: typeof asRequest,
): Messages {
  let partial: Messages | undefined;
  for (const source of sources) {
    const messages = readSource(source, span, asBody);
    if (messages.pieces.length === 0) continue;
    if (messages.pieces.every((piece) => piece.type !== "unread" || piece.isHarmless))
      return messages;
    partial ??= messages;
  }
  return partial ?? { pieces: [] };
}

export const requestOf = (span: RawSpan): Messages =>
  readBestSource(REQUEST_SOURCES, span, asRequest);

export const replyOf = (span: RawSpan): Messages => readBestSource(REPLY_SOURCES, span, asResponse);
