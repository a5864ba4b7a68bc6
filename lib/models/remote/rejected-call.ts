import type { Message } from "@/lib/domain/message";
import { UNNAMED_TOOL } from "@/lib/domain/tool-ids";
import { isObject, parseJson, stringifyJson, textAt, valueAt } from "@/lib/utils/json";
import type { Exchange } from "../wires/wire";
import { createIdClaimer } from "./call-ids";
import { callsOf, noteQuirk } from "./draft";

/** Most servers give these errors no code of their own, so only the wording tells them from an outage. */
const REJECTIONS = [
  // Gemini and Bedrock as a finish reason, which gateways pass on; Groq as a code.
  /malformed[_ ](function[_ ]call|tool_use)|unexpected_tool_call|too_many_tool_calls|tool_use_failed/i,
  // Ollama, LM Studio, llama.cpp and vLLM.
  /(error (in )?(parsing|extracting)|(failed|unable) to (parse|generate)|could not parse) (an? |the )?(valid )?(tool|function)[_ ]call|tool[_ ]call (parsing|validation) failed/i,
  // Ollama's parsers for models that write their calls as XML.
  /XML syntax error|expected element type <|element <\w+> closed by/,
  // llama.cpp.
  /failed to parse input at pos|output that does not match the expected|invalid diff: now finding less tool calls/i,
  // Groq without its code, Bedrock and Cohere.
  /failed to call a function|invalid sequence as part of ToolUse|invalid[_ ]tool[_ ]generation/i,
];

/** Groq reports an answer without a call under the same code, when a call was required. */
const NO_CALL_MADE = /did not call a tool/i;
/** Where a message quotes the model's output. */
const QUOTED = /raw='(.*)', err=|at pos \d+: (.*)|Malformed function call: (.*)/s;
const NAMED = /(?:call tool '|parameters for tool )([^'\s]+)/;

export function tellsOfRejectedCall(text: string): boolean {
  return REJECTIONS.some((wording) => wording.test(text));
}

/** The offered tool that the model's output mentions first, or the only one that was offered. */
function toolNameIn(written: string, { tools }: Exchange): string | undefined {
  const mentioned = written.match(/[\w-]+/g)?.find((word) => tools.byWireName.has(word));
  return mentioned ?? (tools.list.length === 1 ? tools.list[0]?.name : undefined);
}

/**
 * Some providers parse the model's calls themselves, and answer with an error if that fails. That is
 * the model's mistake and no outage, so the error becomes a call that ends as malformed.
 */
export function readRejectedCall(exchange: Exchange, messages: Message[]): void {
  const { draft, tools } = exchange;
  if (!draft.error || tools.list.length === 0) return;
  const { kind, message, generation } = draft.error;
  if (kind !== "server" && kind !== "bad-request") return;
  if (generation === undefined && !tellsOfRejectedCall(message)) return;

  const streamed = callsOf(draft).at(-1);
  const quoted = message.match(QUOTED)?.slice(1).find(Boolean);
  const written = generation || quoted || streamed?.text || "";
  draft.error = undefined;
  // The provider failed the whole reply, so the calls that it had streamed by then do not run.
  draft.parts = draft.parts.filter((part) => part.type !== "call");
  draft.notices = draft.notices.filter((notice) => notice.kind !== "error-in-stream");

  if (NO_CALL_MADE.test(message)) {
    draft.parts.push({ type: "text", text: written });
    draft.finish = "stop";
    return;
  }
  const whole = parseJson(written);
  const input = textAt(whole, "name") ? valueAt(whole, "arguments") : undefined;
  const isEnvelope = isObject(input);
  const name =
    message.match(NAMED)?.[1] ??
    (isEnvelope ? textAt(whole, "name") : (toolNameIn(written, exchange) ?? streamed?.name));
  draft.parts.push({
    type: "call",
    id: createIdClaimer(messages)(""),
    name: name || UNNAMED_TOOL,
    text: isEnvelope ? stringifyJson(input) : written,
    rejected: message,
  });
  draft.finish = "tool-calls";
  noteQuirk(draft, "call-withheld", "The provider sent an error in place of the model's call.");
}
