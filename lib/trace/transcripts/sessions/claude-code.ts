import type { Json, JsonObject } from "@/lib/domain/json";
import { groupBy } from "@/lib/utils/collections";
import { asText, isObject, textAt, valueAt } from "@/lib/utils/json";
import { unwrapText } from "../formats/content";
import { readMessages } from "../read-messages";
import { unread } from "../read-plain-part";
import type { Period, StepFacts, Transcript, TranscriptPiece } from "../transcript";
import type { SessionLog } from "./session-log";

/** Records about the session, its files and its screen, and the parts of a reply that is also logged whole. */
const BOOKKEEPING = new Set(
  `summary system progress attachment file-history-snapshot file-history-delta queue-operation
  last-prompt custom-title ai-title tag agent-name agent-color agent-setting mode permission-mode
  pr-link worktree-state attribution-snapshot content-replacement result stream_event
  rate_limit_event tool_progress tool_use_summary auth_status`.split(/\s+/),
);
/** Commands such as /clear and their output, which the model is told to ignore. */
const LOCAL_COMMAND = /^\s*(<command-name>|<local-command-|Caveat: The messages below)/;
const INTERRUPTION = "[Request interrupted by user";

const sessionOf = (record: Json): string =>
  textAt(record, "sessionId") || textAt(record, "session_id");

function recognizes(record: JsonObject): boolean {
  const type = textAt(record, "type");
  if (type === "user" || type === "assistant") return textAt(record, "message", "role") === type;
  return BOOKKEEPING.has(type) && Boolean(sessionOf(record) || record.leafUuid || record.snapshot);
}

/** A sub-agent has a conversation of its own. A resumed session goes on under a new id. */
function split(records: JsonObject[]): ReturnType<SessionLog["split"]> {
  const seen = new Map<string, { name: string; isSidechain: boolean }>();
  let lastName = `session ${records.map(sessionOf).find(Boolean) ?? ""}`;

  function conversationOf(record: JsonObject): string {
    const uuid = textAt(record, "uuid");
    const caller = textAt(record, "parent_tool_use_id");
    const isSidechain = record.isSidechain === true || caller !== "";
    const parent = seen.get(textAt(record, "parentUuid") || textAt(record, "logicalParentUuid"));
    if (parent?.isSidechain === isSidechain) lastName = parent.name;
    else if (isSidechain) lastName = `sub-agent ${caller || textAt(record, "agentId") || uuid}`;
    else if (sessionOf(record)) lastName = `session ${sessionOf(record)}`;
    if (uuid) seen.set(uuid, { name: lastName, isSidechain });
    return lastName;
  }

  // Resuming a session writes earlier records again.
  const unique = new Map(records.map((record) => [textAt(record, "uuid") || record, record]));
  return [...groupBy([...unique.values()], conversationOf)].map(([name, records]) => ({
    name,
    records,
  }));
}

function periodBetween(from = Number.NaN, to: number): Period | undefined {
  return from <= to ? { from, to } : undefined;
}

function read(records: JsonObject[]): Transcript {
  const groups: TranscriptPiece[][] = [];
  /** By message id. Each block of a reply has a record of its own, and results may come between them. */
  const replies = new Map<string, { pieces: TranscriptPiece[]; facts: StepFacts; from?: number }>();
  const calls = new Map<string, { name: string; at: number }>();
  let lastTime: number | undefined;
  let model: string | undefined;

  function addReply(record: JsonObject, time: number): void {
    const id = textAt(record, "message", "id");
    let reply = id ? replies.get(id) : undefined;
    if (!reply) {
      const facts: StepFacts & TranscriptPiece = { type: "step-facts" };
      reply = { pieces: [{ type: "step-start" }, facts], facts, from: lastTime ?? time };
      replies.set(id, reply);
      groups.push(reply.pieces);
    }
    reply.facts.period = periodBetween(Math.min(reply.from ?? time, time), time);
    if (record.isApiErrorMessage === true || record.error) {
      reply.facts.error = asText(unwrapText(valueAt(record, "message", "content")));
      return;
    }
    const message = readMessages([record.message ?? null]);
    if (message.model !== "<synthetic>") model ??= message.model;
    for (const piece of message.pieces) {
      if (piece.type === "call") calls.set(piece.id, { name: piece.name, at: time });
      if (piece.type === "step-facts") Object.assign(reply.facts, piece);
      else if (piece.type !== "message-start") reply.pieces.push(piece);
    }
  }

  function readUserMessage(message: Json, isMeta: boolean, time: number): TranscriptPiece[] {
    return readMessages([message]).pieces.flatMap((piece): TranscriptPiece | [] => {
      if (piece.type === "user") {
        if (LOCAL_COMMAND.test(piece.text)) return [];
        return isMeta || piece.text.startsWith(INTERRUPTION)
          ? { ...piece, besideResult: true }
          : piece;
      }
      if (piece.type !== "result") return piece;
      const call = calls.get(piece.id);
      // Built-in tools always mark their errors. An MCP server may not.
      const isError = piece.isError ?? (call?.name.startsWith("mcp__") ? undefined : false);
      const period = periodBetween(Math.min(call?.at ?? time, time), time);
      // Claude Code puts the results in order before it sends them.
      return { ...piece, isError, period, placement: "anywhere" };
    });
  }

  for (const record of records) {
    const type = textAt(record, "type");
    const time = Date.parse(textAt(record, "timestamp"));
    const queued = type === "attachment" ? valueAt(record, "attachment", "prompt") : undefined;
    if (type === "assistant" && isObject(record.message)) addReply(record, time);
    else if (type === "user" && isObject(record.message)) {
      const isMeta = record.isMeta === true || record.isCompactSummary === true;
      groups.push(readUserMessage(record.message, isMeta, time));
    } else if (queued) groups.push(readUserMessage({ role: "user", content: queued }, true, time));
    else if (type === "result" && record.is_error === true) {
      const error = textAt(record, "result") || textAt(record, "subtype");
      groups.push([{ type: "step-facts", error }]);
    } else if (!BOOKKEEPING.has(type))
      groups.push([unread("a record of the type", type || "none")]);
    if (record.message) lastTime = time;
  }
  return { format: { label: "Claude Code", provider: "anthropic" }, model, pieces: groups.flat() };
}

/** The session files under `~/.claude/projects`, and the output of `claude -p --output-format stream-json`. */
export const claudeCode: SessionLog = { recognizes, split, read };
