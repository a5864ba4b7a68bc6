import type { Json } from "@/lib/domain/json";
import { isObject, listAt, textAt, valueAt } from "@/lib/utils/json";
import { code } from "@/lib/utils/phrases";
import { readsAsError } from "./error-in-result";
import { unwrapText } from "./formats/content";
import type { Speaker, TranscriptPiece, UnreadPiece } from "./transcript";

const TEXT = /^(text|(input|output|summary)_text|refusal|citationsContent|guardContent)$/;
const REASONING = /^reasoning(_content|_text)?$/;
/** Stands in a message for its attachment. */
export const ATTACHMENT_TEXT = "[an attachment, not imported]";
const ATTACHMENT =
  /^((input|output)_)?(image|audio|video|file|document)|^(inline_?data|blob|uri|media|text-plain|search_?result|container_upload)$/i;
/** Parts that hold nothing that the user or the model said or did. */
const BOOKKEEPING =
  /^(cachePoint|redacted.(thinking|reasoning)|thought_?signature|source(-url|-document)?|data-.+|tool-approval-.+|mcp_(list_tools|approval_.+)|compaction(_summary)?)$/i;
/** Calls and results of free-text tools and of tools that the provider runs. */
const OTHER_TOOL =
  /^(server_tool_(use|call|result|call_response)|mcp_tool_(use|result)|(web_(search|fetch)|\w*code_execution|tool_search)_tool_result|(custom_tool|mcp|(web|file|tool)_search|code_interpreter|image_generation|computer|(local_)?shell|apply_patch)_(call|call_output|output)|executable_?code|code_?execution_?result)$/i;
const MAX_NAME_LENGTH = 40;

export function unread(noun: string, name: string): UnreadPiece {
  return { type: "unread", what: `${noun} ${code(name.slice(0, MAX_NAME_LENGTH))}` };
}

/** Such a call is left out on purpose, which is only a problem if it failed. */
export function otherTool(name: string, part: Json): UnreadPiece {
  const result = unwrapText(valueAt(part, "output") ?? valueAt(part, "content"));
  const state = textAt(part, "status") || textAt(part, "outcome") || textAt(result, "type");
  const hasFailed =
    /failed|error/i.test(state) ||
    Boolean(valueAt(part, "error") || valueAt(part, "is_error")) ||
    readsAsError(result);
  return hasFailed
    ? unread("the failed tool call in", name)
    : { ...unread("the tool call in", name), isHarmless: true };
}

/** Gemini and Bedrock name a part by its key. Python's SDKs write the unused keys too, as null. */
function kindOf(part: Json): string {
  if (!isObject(part)) return part === null ? "text" : Array.isArray(part) ? "list" : typeof part;
  const keys = Object.keys(part).filter((key) => part[key] !== null);
  const named = keys.find((key) => !BOOKKEEPING.test(key)) ?? keys[0] ?? "text";
  return textAt(part, "type") || (keys.includes("text") ? "text" : named);
}

function textOf(part: Json): string {
  const cited = listAt(part, "citationsContent", "content").map((each) => textAt(each, "text"));
  const places = [
    ["text"],
    ["text", "value"],
    ["content"],
    ["refusal"],
    ["reasoning"],
    ["reasoning_content", "text"],
    ["guardContent", "text", "text"],
  ];
  return places.map((path) => textAt(part, ...path)).find(Boolean) ?? cited.join("");
}

/** A part that no format reads as a call or a result. One of an unknown kind is reported. */
export function readPlainPart(part: Json, speaker: Speaker): TranscriptPiece[] {
  const kind = typeof part === "string" ? "text" : kindOf(part);
  if (TEXT.test(kind) || REASONING.test(kind)) {
    const text = typeof part === "string" ? part : textOf(part);
    return text ? [{ type: TEXT.test(kind) ? speaker : "reasoning", text }] : [];
  }
  if (BOOKKEEPING.test(kind)) return [];
  if (OTHER_TOOL.test(kind)) return [otherTool(kind, valueAt(part, kind) ?? part)];
  if (!ATTACHMENT.test(kind)) return [unread("content of the type", kind)];
  return speaker === "user"
    ? [{ type: speaker, text: ATTACHMENT_TEXT }]
    : [{ ...unread("an attachment of the type", kind), isHarmless: true }];
}
