import type { Json, JsonObject } from "@/lib/domain/json";
import { textAt, valueAt } from "@/lib/utils/json";
import { unwrapText } from "../formats/content";
import { unread } from "../read-plain-part";
import { readUsage } from "../read-usage";
import type { TranscriptPiece } from "../transcript";
import { CODEX, splitAtHeaders } from "./codex";
import type { SessionLog } from "./session-log";

/** An `error` event is an attempt that is retried. If the turn fails, `turn.failed` follows. */
const BOOKKEEPING = /^(thread\.started|turn\.started|item\.(started|updated)|error)$/;

function readItem(item: Json | undefined): TranscriptPiece[] {
  const field = (...path: string[]): Json => valueAt(item, ...path) ?? null;
  const type = textAt(item, "type") || textAt(item, "item_type");

  function callWithResult(name: string, input: Json, content: Json): TranscriptPiece[] {
    const id = textAt(item, "id");
    const isError = /^(failed|declined)$/.test(textAt(item, "status")) || undefined;
    return [
      { type: "call", id, name, input: input ?? {} },
      {
        type: "result",
        id,
        content,
        isError: type === "mcp_tool_call" ? isError : Boolean(isError),
      },
    ];
  }

  switch (type) {
    case "agent_message":
    case "assistant_message":
      return [{ type: "text", text: textAt(item, "text") }];
    case "reasoning":
      return [{ type: "reasoning", text: textAt(item, "text") }];
    case "command_execution":
      return callWithResult(type, { command: field("command") }, field("aggregated_output"));
    case "file_change":
      return callWithResult(type, { changes: field("changes") }, field("status"));
    case "mcp_tool_call": {
      const content = field("error") ?? unwrapText(field("result", "content"));
      return callWithResult(textAt(item, "tool"), field("arguments"), content);
    }
    case "web_search":
    case "todo_list":
      return [{ ...unread("an item of the type", type), isHarmless: true }];
    default:
      return [unread("an item of the type", type || "none")];
  }
}

function readEvent(event: JsonObject): TranscriptPiece[] {
  const type = textAt(event, "type");
  if (type === "item.completed") return readItem(event.item);
  if (type === "turn.completed")
    return [{ type: "step-facts", usage: readUsage(event.usage) }, { type: "step-start" }];
  if (type === "turn.failed")
    return [{ type: "step-facts", error: textAt(event, "error", "message") }];
  return BOOKKEEPING.test(type) ? [] : [unread("a record of the type", type || "none")];
}

/** The output of `codex exec --json`, which does not hold the question. */
export const codexExec: SessionLog = {
  recognizes: ({ type }) => type === "thread.started" || type === "item.completed",
  split: (records) => splitAtHeaders(records, (record) => textAt(record, "thread_id")),
  read: (records) => ({ format: CODEX, pieces: records.flatMap(readEvent) }),
};
