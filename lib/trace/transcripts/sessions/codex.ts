import type { Json, JsonObject } from "@/lib/domain/json";
import type { Usage } from "@/lib/domain/model";
import { isObject, stringifyJson, textAt, valueAt } from "@/lib/utils/json";
import { isMessage, readMessages } from "../read-messages";
import { unread } from "../read-plain-part";
import { readUsage } from "../read-usage";
import type { Format, StepFacts, Transcript, TranscriptPiece } from "../transcript";
import type { SessionLog } from "./session-log";

export const CODEX: Format = { label: "Codex", provider: "openai" };

/** Every `event_msg` but the token counts repeats an item for the screen. */
const BOOKKEEPING = /^(session_meta|turn_context|event_msg|compacted|ghost_snapshot|world_state)$/;
/** Codex sends its instructions as user messages. */
const INSTRUCTIONS = /^\s*(<(environment_context|user_instructions)>|# AGENTS\.md instructions)/;

/** Early versions wrote a header with no type, and then bare items. */
function isHeader(record: JsonObject): boolean {
  if (record.type === "session_meta") return true;
  return (
    "instructions" in record &&
    Object.keys(record).every((key) => /^(id|timestamp|instructions|git)$/.test(key))
  );
}

/** Makes one conversation of the records from each header to the next. */
export function splitAtHeaders(
  records: JsonObject[],
  sessionIdOf: (record: JsonObject) => string,
): ReturnType<SessionLog["split"]> {
  const sessions: ReturnType<SessionLog["split"]> = [];
  for (const record of records) {
    const id = sessionIdOf(record);
    const name = `session ${id}`;
    if (sessions.length === 0 || (id && name !== sessions.at(-1)?.name))
      sessions.push({ name, records: [] });
    sessions.at(-1)?.records.push(record);
  }
  return sessions;
}

/** Codex edits files and runs commands with tools that take no JSON. These are its main work, so they are read as calls. */
function asFunctionItem(item: JsonObject): JsonObject {
  const call = { ...item, type: "function_call" };
  if (item.type === "custom_tool_call") return { ...call, arguments: { input: item.input ?? "" } };
  if (item.type === "local_shell_call")
    return { ...call, name: "local_shell", arguments: item.action ?? {} };
  return item.type === "custom_tool_call_output" ? { ...item, type: "function_call_output" } : item;
}

function readItem(item: JsonObject): TranscriptPiece[] {
  return readMessages([asFunctionItem(item)]).pieces.flatMap((piece): TranscriptPiece | [] => {
    if (piece.type === "message-start") return [];
    if (piece.type !== "user") return piece;
    if (INSTRUCTIONS.test(piece.text)) return { ...piece, type: "system" };
    return piece.text.startsWith("<turn_aborted>") ? { ...piece, besideResult: true } : piece;
  });
}

function read(records: JsonObject[]): Transcript {
  const pieces: TranscriptPiece[] = [];
  let model: string | undefined;
  let reply: StepFacts | undefined;
  let isInReply = false;
  let lastTotal = "";
  /** Some versions write a reply's token count before its items, and others after them. */
  let earlyUsage: Usage | undefined;

  function addPiece(piece: TranscriptPiece): void {
    const isOfModel = ["text", "reasoning", "call"].includes(piece.type);
    if (isOfModel && !isInReply) {
      const facts = { type: "step-facts", usage: earlyUsage } as const;
      pieces.push({ type: "step-start" }, facts);
      [reply, earlyUsage] = [facts, undefined];
    }
    if (piece.type === "user") reply = undefined;
    if (piece.type !== "unread") isInReply = isOfModel;
    pieces.push(piece);
  }

  function addTokenCount(info: Json | undefined): void {
    const usage = readUsage(valueAt(info, "last_token_usage"));
    // The same count is written again whenever the rate limits change.
    const total = stringifyJson(info ?? null);
    if (!usage || total === lastTotal) return;
    lastTotal = total;
    if (reply && !reply.usage) reply.usage = usage;
    else earlyUsage = usage;
  }

  for (const record of records) {
    const payload = isObject(record.payload) ? record.payload : record;
    const item = record.type === "response_item" ? payload : record;
    const type = textAt(item, "type");
    if (isHeader(record)) {
      const text = textAt(payload, "base_instructions", "text");
      if (text) addPiece({ type: "system", text });
    } else if (type === "turn_context") model ??= textAt(payload, "model");
    else if (payload.type === "token_count") addTokenCount(payload.info);
    else if (type === "event_msg" && payload.type === "error")
      pieces.push({ type: "step-facts", error: textAt(payload, "message") });
    else if (BOOKKEEPING.test(type) || record.record_type === "state") continue;
    else if (isMessage(item) || (item !== record && type)) readItem(item).forEach(addPiece);
    else addPiece(unread("a record of the type", type || "none"));
  }
  return { format: CODEX, model, pieces };
}

/** The rollout files under `~/.codex/sessions`. Their times say when a line was written, and are not used. */
export const codex: SessionLog = {
  recognizes: (record) =>
    isHeader(record) ||
    (isObject(record.payload) &&
      /^(response_item|event_msg|turn_context)$/.test(textAt(record, "type"))),
  split: (records) =>
    splitAtHeaders(records, (record) =>
      isHeader(record) ? textAt(record.payload ?? record, "id") : "",
    ),
  read,
};
