import type { Message } from "@/lib/domain/message";
import { UNNAMED_TOOL } from "@/lib/domain/tool-ids";
import { isObject, parseJson, stringifyJson, textAt, valueAt } from "@/lib/utils/json";
import { createCallIdGenerator } from "../call-ids";
import { describesRejectedCall } from "../classify-error";
import type { StepContext } from "../requests/request-format";

/** Groq uses the same error code when a call was required and the model answered in text. */
const NO_CALL_MADE = /did not call a tool/i;
/** Captures the model's output, where an error message quotes it. */
const QUOTED = /raw='(.*)', err=|at pos \d+: (.*)|Malformed function call: (.*)/s;
const NAMED = /(?:call tool '|parameters for tool )([^'\s]+)/;

/** The offered tool that the model's output mentions first, or the only one that was offered. */
function toolNameIn(written: string, { tools }: StepContext): string | undefined {
  const mentioned = written.match(/[\w-]+/g)?.find((word) => tools.byWireName.has(word));
  return mentioned ?? (tools.list.length === 1 ? tools.list[0]?.name : undefined);
}

/**
 * Some providers parse the model's calls themselves, and answer with an error if that fails. That is
 * the model's mistake, not an outage, so the error becomes a call with the outcome `malformed-json`.
 */
export function readRejectedCall(context: StepContext, messages: Message[]): void {
  const { reply, tools } = context;
  if (!reply.error || tools.list.length === 0) return;
  const { kind, message, generation } = reply.error;
  if (kind !== "server" && kind !== "bad-request") return;
  if (generation === undefined && !describesRejectedCall(message)) return;

  const streamed = reply.calls.at(-1);
  const quoted = message.match(QUOTED)?.slice(1).find(Boolean);
  const written = generation || quoted || streamed?.text || "";
  reply.error = undefined;
  // The provider failed the whole reply, so the calls that it had streamed by then do not run.
  reply.parts = reply.parts.filter((part) => part.type !== "call");
  reply.notices = reply.notices.filter((notice) => notice.kind !== "error-in-stream");

  if (NO_CALL_MADE.test(message)) {
    reply.parts.push({ type: "text", text: written });
    reply.finish = "stop";
    return;
  }
  const whole = parseJson(written);
  const input = textAt(whole, "name") ? valueAt(whole, "arguments") : undefined;
  const isEnvelope = isObject(input);
  const name =
    message.match(NAMED)?.[1] ??
    (isEnvelope ? textAt(whole, "name") : (toolNameIn(written, context) ?? streamed?.name));
  reply.parts.push({
    type: "call",
    id: createCallIdGenerator(messages)(""),
    name: name || UNNAMED_TOOL,
    text: isEnvelope ? stringifyJson(input) : written,
    rejected: message,
  });
  reply.finish = "tool-calls";
  reply.noteQuirk("call-withheld", "The provider sent an error in place of the model's call.");
}
