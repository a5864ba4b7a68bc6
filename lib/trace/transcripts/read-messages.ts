import { toFinish } from "@/lib/domain/finish-reason";
import type { Json, JsonObject } from "@/lib/domain/json";
import type { Finish } from "@/lib/domain/model";
import { InputError } from "@/lib/utils/errors";
import { isContainer, isObject, listAt, textAt } from "@/lib/utils/json";
import { aiSdk } from "./formats/ai-sdk";
import { anthropic } from "./formats/anthropic";
import { bedrock } from "./formats/bedrock";
import { unwrapText } from "./formats/content";
import { gemini } from "./formats/gemini";
import { fromLangChain, LANGCHAIN } from "./formats/langchain";
import { openTelemetry } from "./formats/open-telemetry";
import {
  CALL_FIELDS,
  chatCalls,
  chatResult,
  chatResultId,
  isFreeText,
  readChatCall,
} from "./formats/openai-chat";
import { openaiResponses } from "./formats/openai-responses";
import { otherTool, readPlainPart, unread } from "./read-plain-part";
import { readUsage } from "./read-usage";
import type { Format, Speaker, TranscriptPiece } from "./transcript";

const READERS = [openaiResponses, anthropic, gemini, bedrock, aiSdk, openTelemetry];

/** The type of piece that each role's plain text becomes. */
const SPEAKERS = new Map<string, Speaker>([
  ["system", "system"],
  ["developer", "system"],
  ["user", "user"],
  ["human", "user"],
  ["assistant", "text"],
  ["model", "text"],
  ["ai", "text"],
]);
const CONTENT_FIELDS = ["content", "parts", "text", "refusal", "toolInvocations", ...CALL_FIELDS];
const TOOL_FIELD =
  /^(?!.*(definition|choice|config)).*(tool|function|call)(?!s$)|calls$|^actions?$/i;
const LABEL_FIELD =
  /^(role|type|status|(tool_?)?name|model|reasoning.*|timestamp)$|(id|_at|reason)$/i;
const REMINDER = /^\s*<system-reminder>[\s\S]*<\/system-reminder>\s*$/;
/** An item of the Responses API that has no role. */
const ITEM = /^reasoning$|_call(_output)?$|^item_reference$|^mcp_/;

export function isMessage(value: Json | undefined): boolean {
  if (fromLangChain(value)) return true;
  if (!isObject(value)) return false;
  return (
    typeof value.role === "string" || Array.isArray(value.parts) || ITEM.test(textAt(value, "type"))
  );
}

const roleOf = (message: Json): string => textAt(message, "role").trim().toLowerCase();

/** A message that has only text. Undefined for one with calls, results or other kinds of content. */
export function readTextMessage(message: Json): { speaker: Speaker; text: string } | undefined {
  if (!isObject(message) || chatCalls(message).length > 0) return undefined;
  const [speaker, text] = [SPEAKERS.get(roleOf(message)), unwrapText(message.content)];
  return speaker && typeof text === "string" ? { speaker, text } : undefined;
}

/** Only the finish reasons that cannot be inferred from the parts. */
export function finishOf(reason: string): Finish | undefined {
  const finish = toFinish(reason);
  return finish === "length" || finish === "content-filter" ? finish : undefined;
}

function hasContent(value: Json | undefined): boolean {
  return isContainer(value) ? Object.keys(value).length > 0 : Boolean(value);
}

/** Fields that we do not read, though they seem to hold calls or results, or are all that a message has. */
function unreadFields(message: JsonObject): TranscriptPiece[] {
  const hasKnownField = CONTENT_FIELDS.some((field) => field in message);
  return Object.keys(message)
    .filter((field) => !CONTENT_FIELDS.includes(field) && hasContent(message[field]))
    .filter((field) =>
      hasKnownField
        ? TOOL_FIELD.test(field) && isContainer(message[field])
        : !LABEL_FIELD.test(field),
    )
    .map((field) => unread("the message field", field));
}

function factsOf(message: JsonObject): TranscriptPiece[] {
  const finish = finishOf(textAt(message, "finish_reason") || textAt(message, "stop_reason"));
  const usage = readUsage(message.usage);
  return finish || usage
    ? [{ type: "step-facts", ...(finish && { finish }), ...(usage && { usage }) }]
    : [];
}

/** Marks the text of a user message that is there to carry results, or that the agent's loop wrote. */
function markBesideResults(pieces: TranscriptPiece[], format?: Format): TranscriptPiece[] {
  const hasResults = pieces.some(({ type }) => type === "result");
  const marked = pieces.map((piece) =>
    piece.type === "user" && (hasResults || REMINDER.test(piece.text))
      ? { ...piece, besideResult: true }
      : piece,
  );
  // Unlike Anthropic, Gemini takes the parts of one message in any order.
  return format === gemini
    ? marked.toSorted((a, b) => Number(b.type === "result") - Number(a.type === "result"))
    : marked;
}

type ReadMessages = { pieces: TranscriptPiece[]; format?: Format; model?: string };

/** Each part is read by its own shape, so formats may be mixed. `format` is the first that showed. */
export function readMessages(messages: Json[]): ReadMessages {
  let format: Format | undefined;
  let model: string | undefined;
  /** The ids of calls that were left out, whose results must go too. */
  const leftOut = new Set<string>();

  function readSpecial(part: Json): TranscriptPiece[] | undefined {
    for (const reader of READERS) {
      const pieces = isObject(part) ? reader.read(part) : undefined;
      if (!pieces) continue;
      format ??= reader;
      return pieces;
    }
    return undefined;
  }

  function readParts(parts: Json[], speaker: Speaker): TranscriptPiece[] {
    return parts.flatMap((part) => readSpecial(part) ?? readPlainPart(part, speaker));
  }

  function readToolMessage(message: JsonObject, parts: Json[]): TranscriptPiece[] {
    const id = chatResultId(message);
    if (leftOut.delete(id)) return [otherTool("custom", message)];
    const holdsResults =
      !id && parts.some((part) => readSpecial(part) || textAt(part, "approvalId"));
    return holdsResults ? markBesideResults(readParts(parts, "user")) : [chatResult(message)];
  }

  function readCall(call: Json): TranscriptPiece {
    if (isFreeText(call)) {
      leftOut.add(textAt(call, "id"));
      return otherTool("custom", call);
    }
    return isObject(call) ? readChatCall(call) : unread("a tool call of the type", typeof call);
  }

  function readMessage(given: Json, index: number): TranscriptPiece[] {
    const converted = fromLangChain(given);
    if (converted) format ??= LANGCHAIN;
    const message = converted ?? given;
    if (!isObject(message) || !(message.role || message.parts || message.type))
      throw new InputError(`Message ${index + 1} has no \`role\`.`);
    if (!message.role && !message.parts) {
      // Such items belong to a reply, so plain text among them is the model's.
      return readParts([message], "text");
    }
    const role = roleOf(message) || "user";
    const parts = [
      message.parts ??
        [message.content ?? message.text ?? [], listAt(message, "toolInvocations")].flat(),
    ].flat();
    if (role === "tool" || role === "function")
      return [...readToolMessage(message, parts), ...unreadFields(message)];
    const speaker = SPEAKERS.get(role);
    if (!speaker) {
      throw new InputError(
        `Message ${index + 1} has the role "${role.slice(0, 40)}". Expected system, user, assistant or tool.`,
      );
    }
    const content = readParts([...parts, textAt(message, "refusal")], speaker);
    const calls = chatCalls(message).map(readCall);
    // Frameworks keep the provider's own block for a call beside `tool_calls`.
    const callIds = new Set(calls.map((call) => (call.type === "call" && call.id) || undefined));
    const said = [
      ...content.filter((piece) => piece.type !== "call" || !callIds.has(piece.id)),
      ...calls,
      ...unreadFields(message),
    ];
    if (speaker !== "text") return markBesideResults(said, format);
    model ||= textAt(message, "model") || undefined;
    const reasoning = textAt(message, "reasoning_content") || textAt(message, "reasoning");
    return [
      { type: "message-start" },
      ...(reasoning ? [{ type: "reasoning", text: reasoning } as const] : []),
      ...said,
      ...factsOf(message),
    ];
  }

  const pieces = messages.flatMap(readMessage);
  return { pieces, format, model };
}
