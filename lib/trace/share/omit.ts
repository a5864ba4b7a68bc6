import type { EventOf, Outcome, RunEvent } from "@/lib/domain/event";
import type { Json } from "@/lib/domain/json";
import type { AssistantPart, Message } from "@/lib/domain/message";
import { LEFT_OUT, type ShareContents } from "@/lib/domain/share";
import { isObject } from "@/lib/utils/json";

/** The fields of a request, in any provider's format, that hold neither a prompt nor a result. */
const SETTINGS =
  /^(model|tools|tool_?(choice|config)|parallel_tool_calls|temperature|max_\w*tokens|generationConfig|stream\w*)$/i;
/** With these no handler ran: the result is our own verdict on the call. */
const REFUSALS: Outcome[] = ["unknown-tool", "malformed-json", "truncated", "invalid-arguments"];

function settingsOf(body: Json): Json {
  if (!isObject(body)) return LEFT_OUT;
  const fields = Object.entries(body);
  return Object.fromEntries(
    fields.map(([key, value]) => [key, SETTINGS.test(key) ? value : LEFT_OUT]),
  );
}

const withoutProse = (parts: AssistantPart[]): AssistantPart[] =>
  parts.map((part) => (part.type === "call" || !part.text ? part : { ...part, text: LEFT_OUT }));

function withoutContent(message: Message): Message {
  if (message.role === "user") return message;
  if (message.role === "assistant") return { ...message, parts: withoutProse(message.parts) };
  return { ...message, results: message.results.map((each) => ({ ...each, content: LEFT_OUT })) };
}

function withoutResult(end: EventOf<"call-end">): RunEvent {
  if (REFUSALS.includes(end.outcome)) return end;
  const { type, seq, at, callId, outcome, errorClass } = end;
  const error = end.error && { status: end.error.status, message: LEFT_OUT };
  return { type, seq, at, callId, outcome, errorClass, error, result: LEFT_OUT };
}

/** `informed` says that the model may have read a result, so that its words may repeat one. */
function withoutResults(event: RunEvent, informed: boolean): RunEvent {
  switch (event.type) {
    case "history":
      return { ...event, messages: event.messages.map(withoutContent) };
    case "result-edit":
      return { ...event, result: LEFT_OUT };
    case "call-end":
      return withoutResult(event);
    case "call-log":
      return { ...event, text: LEFT_OUT };
    case "call-retry":
      return { ...event, error: { status: event.error.status, message: LEFT_OUT } };
    case "notice":
      return informed && event.from !== "fault" ? { ...event, message: LEFT_OUT } : event;
    case "step-retry":
      return informed ? { ...event, error: { ...event.error, message: LEFT_OUT } } : event;
    case "step-end": {
      const error = event.error && { ...event.error, message: LEFT_OUT };
      return informed ? { ...event, parts: withoutProse(event.parts), error } : event;
    }
    case "run-end":
      return informed && event.status === "failed" ? { ...event, reason: LEFT_OUT } : event;
    default:
      return event;
  }
}

/**
 * Takes out of one run's events, given in order, what the share is to go without. `continues` says
 * that something came before them.
 */
export function createOmitter(
  { includeSystem = true, includeResults = true }: Partial<ShareContents>,
  continues: boolean,
): (event: RunEvent) => RunEvent {
  let informed = continues;
  return (event) => {
    if (includeSystem && includeResults) return event;
    if (event.type === "step-request" && event.body !== undefined) {
      return { ...event, body: settingsOf(event.body) };
    }
    // A quotation cannot be recognised in pieces, so the words wait for the step's end.
    if (event.type === "step-delta" && event.part !== "arguments") return { ...event, text: "" };
    informed ||= ["history", "call-attempt", "call-end"].includes(event.type);
    return includeResults ? event : withoutResults(event, informed);
  };
}
