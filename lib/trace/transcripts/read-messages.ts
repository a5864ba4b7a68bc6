import { toFinish } from "@/lib/domain/finish-reason";
import type { Json, JsonObject } from "@/lib/domain/json";
import type { Finish } from "@/lib/domain/model";
import { InputError } from "@/lib/utils/errors";
import { isObject, listAt, textAt } from "@/lib/utils/json";
import { aiSdk } from "./formats/ai-sdk";
import { anthropic } from "./formats/anthropic";
import { unwrapText } from "./formats/content";
import { gemini } from "./formats/gemini";
import { openTelemetry } from "./formats/open-telemetry";
import { chatCalls, chatResult, isFreeText } from "./formats/openai-chat";
import { openaiResponses } from "./formats/openai-responses";
import type { Format, TranscriptPiece } from "./transcript";

type Speaker = "system" | "user" | "text";

const READERS = [openaiResponses, anthropic, gemini, aiSdk, openTelemetry];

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
const ATTACHMENT = /image|audio|file|document|inline_?data/i;
/** An item of the Responses API that has no role. */
const ITEM = /^reasoning$|_call(_output)?$|^item_reference$|^mcp_/;

export function isMessage(value: Json | undefined): value is JsonObject {
  if (!isObject(value)) return false;
  return (
    typeof value.role === "string" || Array.isArray(value.parts) || ITEM.test(textAt(value, "type"))
  );
}

const roleOf = (message: Json): string => textAt(message, "role").trim().toLowerCase();

/** A message that has only text. Undefined for one with calls, results or other kinds of content. */
export function readTextMessage(message: Json): { speaker: Speaker; text: string } | undefined {
  if (!isObject(message) || message.tool_calls || message.function_call) return undefined;
  const [speaker, text] = [SPEAKERS.get(roleOf(message)), unwrapText(message.content)];
  return speaker && typeof text === "string" ? { speaker, text } : undefined;
}

/** Only the finish reasons that cannot be inferred from the parts. */
export function finishOf(reason: string): Finish | undefined {
  const finish = toFinish(reason);
  return finish === "length" || finish === "content-filter" ? finish : undefined;
}

/** Each part is read by its own shape, so formats may be mixed. `format` is the first that showed. */
export function readMessages(messages: Json[]): { pieces: TranscriptPiece[]; format?: Format } {
  let format: Format | undefined;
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

  function readMessage(message: Json, index: number): TranscriptPiece[] {
    if (!isMessage(message)) throw new InputError(`Message ${index + 1} has no \`role\`.`);
    if (!message.role && !message.parts) return readSpecial(message) ?? [];
    const role = roleOf(message) || "user";
    const parts = [
      message.parts ?? [message.content ?? [], listAt(message, "toolInvocations")].flat(),
    ].flat();
    if (role === "tool" || role === "function") {
      if (leftOut.delete(textAt(message, "tool_call_id"))) return [];
      const results = message.tool_call_id ? [] : parts.flatMap((part) => readSpecial(part) ?? []);
      return results.length > 0 || parts.some((part) => textAt(part, "approvalId"))
        ? results
        : [chatResult(message)];
    }
    const speaker = SPEAKERS.get(role);
    if (!speaker) {
      throw new InputError(
        `Message ${index + 1} has the role "${role.slice(0, 40)}". Expected system, user, assistant or tool.`,
      );
    }
    for (const call of listAt(message, "tool_calls").filter(isFreeText))
      leftOut.add(textAt(call, "id"));
    const reasoning = textAt(message, "reasoning_content") || textAt(message, "reasoning");
    const finish = finishOf(textAt(message, "finish_reason") || textAt(message, "stop_reason"));
    return [
      ...(speaker === "text" ? [{ type: "message-start" } as const] : []),
      ...(reasoning ? [{ type: "reasoning", text: reasoning } as const] : []),
      ...parts.flatMap((part) => readSpecial(part) ?? readPlain(part, speaker)),
      ...chatCalls(message),
      ...(finish ? [{ type: "step-facts", finish } as const] : []),
    ];
  }

  const pieces = messages.flatMap(readMessage);
  return { pieces, format };
}

function readPlain(part: Json, speaker: Speaker): TranscriptPiece[] {
  const type = textAt(part, "type");
  const text =
    typeof part === "string"
      ? part
      : textAt(part, "text") || textAt(part, "content") || textAt(part, "refusal");
  const attached =
    speaker === "user" && isObject(part) && ATTACHMENT.test(type || Object.keys(part).join());
  if (text) return [{ type: type === "reasoning" ? type : speaker, text }];
  return attached ? [{ type: speaker, text: "[an attachment, not imported]" }] : [];
}
