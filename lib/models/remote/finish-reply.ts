import type { JsonObject } from "@/lib/domain/json";
import type { AssistantPart, CallPart, Message } from "@/lib/domain/message";
import type { Finish, ModelError, StepReply, Usage } from "@/lib/domain/model";
import { restoreArguments } from "@/lib/schema/targets/convert";
import { parseJson, stringifyJson } from "@/lib/utils/json";
import type { Exchange } from "../wires/wire";
import { createIdClaimer } from "./call-ids";
import { callsOf, type Draft, type DraftCall, noteQuirk } from "./draft";

const INTERRUPTED: ModelError = {
  kind: "interrupted",
  message: "The stream ended before the model had finished.",
  retryable: true,
};

/** Judges how the reply ended, and puts it back in the conversation's own names and ids. */
export function finishReply(exchange: Exchange, messages: Message[], usage: Usage): StepReply {
  const { draft, source, tools } = exchange;
  const error = errorOf(draft);
  const cutOff = error ? undefined : cutOffCall(exchange, usage);
  const claimId = createIdClaimer(messages);

  function finishCall(call: DraftCall, providerState: JsonObject): CallPart {
    const id = claimId(call.id);
    if (id !== call.id) noteNewId(exchange, call);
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

  const parts = draft.parts.map((part): AssistantPart => {
    const providerState: JsonObject = part.state ? { source, state: part.state } : { source };
    if (part.type === "call") return finishCall(part, providerState);
    const isPlain = part.type === "text" && !part.state;
    return { type: part.type, text: part.text, ...(!isPlain && { providerState }) };
  });
  const finish = error ? "error" : finishOf(draft);
  return { parts, finish, rawFinish: draft.rawFinish, usage, notices: draft.notices, error };
}

function errorOf(draft: Draft): ModelError | undefined {
  if (draft.error) {
    const { generation: _, ...error } = draft.error;
    return error;
  }
  if (draft.finish === "error") {
    const message = `The model stopped with ${draft.rawFinish ?? "an error"}.`;
    return { kind: "server", message, retryable: true };
  }
  if (draft.finish) return undefined;
  noteQuirk(draft, "no-finish-reason", "The stream ended with no finish reason.");
  return INTERRUPTED;
}

function finishOf(draft: Draft): Finish {
  const { finish = "other" } = draft;
  const hasCalls = callsOf(draft).length > 0;
  if (finish === "tool-calls" && !hasCalls) {
    noteQuirk(draft, "no-calls", "The finish reason announced calls, but none came.");
    return "stop";
  }
  if (finish !== "stop" || !hasCalls) return finish;
  noteQuirk(draft, "calls-with-stop", "The reply has calls but says it stopped. The calls count.");
  return "tool-calls";
}

/** Only the last call can have been cut, and only if its arguments are not whole. */
function cutOffCall({ draft, settings }: Exchange, usage: Usage): DraftCall | undefined {
  const last = callsOf(draft).at(-1);
  if (!last || (!last.unfinished && parseJson(last.text) !== undefined)) return undefined;
  if (draft.finish === "length" || draft.finish === "content-filter") return last;
  const cap = settings.maxOutputTokens;
  if (!cap || (usage.outputTokens ?? 0) < cap) return undefined;
  const message = `The finish reason is "${draft.rawFinish}", but the output reached its cap of ${cap} tokens: the last call was probably truncated.`;
  noteQuirk(draft, "probably-truncated", message);
  return last;
}

function noteNewId({ draft, wire }: Exchange, call: DraftCall): void {
  if (call.id) {
    noteQuirk(draft, "duplicate-call-id", `The id ${call.id} was used twice, so one was replaced.`);
  } else if (wire.format !== "gemini") {
    noteQuirk(draft, "missing-call-id", "A call came without an id, so it was given one.");
  }
}
