import type { JsonObject } from "@/lib/domain/json";
import type { AssistantPart, CallPart } from "@/lib/domain/message";
import type { Finish, ModelError, StepReply, Usage } from "@/lib/domain/model";
import { restoreArguments } from "@/lib/schema/targets/convert";
import { parseJson, stringifyJson } from "@/lib/utils/json";
import type { StepContext } from "../requests/request-format";
import type { PartialCall, PartialReply } from "../streams/partial-reply";

type ReplyContext = Pick<StepContext, "reply" | "source" | "tools" | "settings"> & {
  api: Pick<StepContext["api"], "format">;
};

const INTERRUPTED: ModelError = {
  kind: "interrupted",
  message: "The stream ended before the model had finished.",
  retryable: true,
};

/** Decides how the reply ended, and maps the provider's tool names and call ids back to ours. */
export function finishReply(
  context: ReplyContext,
  uniqueId: (wanted: string) => string,
  usage: Usage,
): StepReply {
  const { reply, source, tools } = context;
  const error = errorOf(reply);
  const cutOff = error ? undefined : cutOffCall(context, usage);

  function finishCall(call: PartialCall, providerState: JsonObject): CallPart {
    const id = uniqueId(call.id);
    if (id !== call.id) noteNewId(context, call);
    const spec = tools.byWireName.get(call.name)?.spec;
    const name = spec?.name ?? call.name;
    const part: CallPart = { type: "call", id, name, arguments: call.text, providerState };
    if (name !== call.name) part.wireName = call.name;
    if (call === cutOff) part.truncated = true;
    if (call.rejected !== undefined) part.rejected = call.rejected;
    const written = parseJson(call.text);
    if (spec && written !== undefined) {
      const restored = restoreArguments(spec, tools.target, written);
      const isSame = restored === written || stringifyJson(restored) === stringifyJson(written);
      if (!isSame) part.restored = restored;
    }
    return part;
  }

  const parts = reply.parts.map((part): AssistantPart => {
    const providerState: JsonObject = part.state ? { source, state: part.state } : { source };
    if (part.type === "call") return finishCall(part, providerState);
    const isPlain = part.type === "text" && !part.state;
    return { type: part.type, text: part.text, ...(!isPlain && { providerState }) };
  });
  const finish = error ? "error" : finishOf(reply);
  return { parts, finish, rawFinish: reply.rawFinish, usage, notices: reply.notices, error };
}

function errorOf(reply: PartialReply): ModelError | undefined {
  if (reply.error) {
    const { generation: _, ...error } = reply.error;
    return error;
  }
  if (reply.finish === "error") {
    const message = `The model stopped with ${reply.rawFinish ?? "an error"}.`;
    return { kind: "server", message, retryable: true };
  }
  if (reply.finish) return undefined;
  reply.noteQuirk("no-finish-reason", "The stream ended with no finish reason.");
  return INTERRUPTED;
}

function finishOf(reply: PartialReply): Finish {
  const { finish = "other" } = reply;
  const hasCalls = reply.calls.length > 0;
  if (finish === "tool-calls" && !hasCalls) {
    reply.noteQuirk("no-calls", "The finish reason announces calls, but the reply has none.");
    return "stop";
  }
  if (finish !== "stop" || !hasCalls) return finish;
  reply.noteQuirk("calls-with-stop", "The finish reason is `stop`, but there are calls. They run.");
  return "tool-calls";
}

/** Only the last call can be truncated, and only if its arguments are not valid JSON. */
function cutOffCall({ reply, settings }: ReplyContext, usage: Usage): PartialCall | undefined {
  const last = reply.calls.at(-1);
  if (!last || parseJson(last.text) !== undefined) return undefined;
  if (reply.finish === "length" || reply.finish === "content-filter") return last;
  const cap = settings.maxOutputTokens;
  if (!cap || (usage.outputTokens ?? 0) < cap) return undefined;
  const message = `The finish reason is "${reply.rawFinish}", but the output reached its limit of ${cap} tokens: the last call was probably truncated.`;
  reply.noteQuirk("probably-truncated", message);
  return last;
}

function noteNewId({ reply, api }: ReplyContext, call: PartialCall): void {
  if (call.id) {
    reply.noteQuirk("duplicate-call-id", `The id ${call.id} was used twice, so one was replaced.`);
  } else if (api.format !== "gemini") {
    reply.noteQuirk("missing-call-id", "A call came without an id, so it was given one.");
  }
}
