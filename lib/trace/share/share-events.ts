import type { EventOf, RunEvent } from "@/lib/domain/event";
import type { AssistantPart, CallResult, Message } from "@/lib/domain/message";
import type { ModelError } from "@/lib/domain/model";
import { LEFT_OUT } from "@/lib/domain/share";
import type { HandlerError } from "@/lib/domain/toolbox";
import { mapValues } from "@/lib/utils/collections";
import { isObject, parseJson } from "@/lib/utils/json";
import { type AllowList, allow, each, fields, listOf, whole } from "./allow-list";
import { inJson } from "./hide-quotes";
import type { ShareRules } from "./share-rules";
import { shareToolChoice } from "./share-setup";

/** The fields of a request, in any provider's format, that hold neither a prompt nor a result. */
const REQUEST_SETTINGS =
  /^(model|tools|tool_?(choice|config)|parallel_tool_calls|temperature|max_\w*tokens|generationConfig|stream\w*)$/i;

export function showsRequestField(name: string, rules: ShareRules): boolean {
  return (rules.includeSystem && rules.includeResults) || REQUEST_SETTINGS.test(name);
}

/** What the events before this one say about where its text may come from. */
type Origin = {
  /** The model may have read a result, so its words may repeat one. */
  afterResult: boolean;
  /** The call's arguments came from a tool's code or from another result, not from the model. */
  argumentsFromTool: boolean;
  /** The event is a piece of a call's arguments, which stay even when results do not. */
  isArgumentsDelta: boolean;
};

type EventAllowLists = {
  [Type in RunEvent["type"]]: AllowList<Omit<EventOf<Type>, "type" | "seq" | "at">>;
};

/** Which fields of each type of event a share may include. */
function allowListsFor(rules: ShareRules, origin: Origin): EventAllowLists {
  const { includeSystem, includeResults } = rules;
  const leftOut = (): string => LEFT_OUT;
  // Any free text may quote the system prompt.
  const text = rules.hideQuotes;
  const json = includeSystem ? whole : inJson(text);
  const resultText = includeResults ? text : leftOut;
  const resultJson = includeResults ? json : leftOut;
  const modelText = origin.afterResult ? (words: string) => words && resultText(words) : text;
  const argumentText = origin.argumentsFromTool ? resultText : text;
  const argumentJson = origin.argumentsFromTool ? resultJson : json;

  // Provider state, such as signatures, is not part of the conversation, and reveals the endpoint.
  const part = (given: AssistantPart): AssistantPart =>
    given.type === "call"
      ? allow(given, {
          type: "keep",
          id: "keep",
          name: "keep",
          wireName: "keep",
          arguments: text,
          restored: json,
          truncated: "keep",
          rejected: text,
          providerState: "drop",
        })
      : allow(given, { type: "keep", text: modelText, providerState: "drop" });

  function message(given: Message): Message {
    if (given.role === "user") return allow(given, { role: "keep", text });
    if (given.role === "assistant") return allow(given, { role: "keep", parts: each(part) });
    return allow(given, {
      role: "keep",
      results: listOf<CallResult>({
        callId: "keep",
        name: "keep",
        isError: "keep",
        content: resultJson,
      }),
    });
  }

  function delta(piece: string): string {
    if (!includeResults && origin.afterResult && !origin.isArgumentsDelta) return "";
    // A quotation cannot be recognised across deltas, so only complete JSON is shared before the step ends.
    return includeSystem || isObject(parseJson(piece)) ? text(piece) : "";
  }

  const modelError = fields<ModelError>({
    kind: "keep",
    message: modelText,
    retryable: "keep",
    status: "keep",
    retryAfterMs: "keep",
  });

  const handlerError = fields<HandlerError>({
    message: resultText,
    status: "keep",
    // A tool chooses its own codes. This one is ours, for a call that a transcript never answers.
    code: (code) => (includeResults || code === "no-result" ? code : undefined),
    retryAfterMs: "keep",
    afterWrite: "keep",
  });

  return {
    history: { messages: each(message) },
    imported: { format: "keep", timed: "keep", toolsInferred: "keep", recorded: "keep" },
    "result-edit": { callId: "keep", result: resultJson, isError: "keep" },
    "user-message": { text, by: "keep" },

    "step-start": {
      step: "keep",
      toolChoice: shareToolChoice,
      shortlist: fields({
        toolIds: "keep",
        names: "keep",
        search: "keep",
        of: "keep",
        tokensSaved: "keep",
      }),
    },
    "step-request": {
      step: "keep",
      body: (body) =>
        isObject(body)
          ? mapValues(body, (value, name) => (showsRequestField(name, rules) ? value : LEFT_OUT))
          : LEFT_OUT,
    },
    "step-delta": {
      step: "keep",
      part: "keep",
      text: delta,
      call: "keep",
      name: "keep",
    },
    "step-retry": { step: "keep", error: modelError, waitMs: "keep" },
    "step-end": {
      step: "keep",
      parts: each(part),
      finish: "keep",
      rawFinish: "keep",
      usage: fields({
        inputTokens: "keep",
        outputTokens: "keep",
        cachedTokens: "keep",
        cacheWriteTokens: "keep",
        reasoningTokens: "keep",
        costUsd: "keep",
      }),
      error: modelError,
    },

    "call-start": {
      callId: "keep",
      step: "keep",
      parentId: "keep",
      name: "keep",
      toolId: "keep",
      rawArguments: argumentText,
      arguments: argumentJson,
    },
    "call-repair": {
      callId: "keep",
      repairs: listOf({
        path: argumentText,
        before: argumentJson,
        after: argumentJson,
        reason: argumentText,
      }),
    },
    "call-wait": { callId: "keep", on: "keep" },
    "call-attempt": { callId: "keep", toolId: "keep", handler: "keep", arguments: argumentJson },
    "call-retry": {
      callId: "keep",
      error: handlerError,
      errorClass: "keep",
      waitMs: "keep",
      next: "keep",
    },
    "call-log": { callId: "keep", level: "keep", text: resultText },
    "call-end": {
      callId: "keep",
      outcome: "keep",
      // Whatever the outcome: in a transcript, a call that we judge invalid has a real result.
      // Diagnoses read an `error` field as a refusal, so the placeholder keeps that field.
      result: (result) =>
        !includeResults && isObject(result) && "error" in result
          ? { error: LEFT_OUT }
          : resultJson(result),
      sent: includeResults ? json : "drop",
      issues: listOf({ path: argumentText, message: argumentText }),
      error: handlerError,
      errorClass: "keep",
      mayHaveTakenEffect: "keep",
      fullLength: includeResults ? "keep" : "drop",
      fullHash: "drop",
    },

    notice: { from: "keep", kind: "keep", message: modelText, step: "keep", callId: "keep" },
    "run-end": {
      status: "keep",
      reason: modelText,
      copiedWhileRunning: fields({ lastSeq: "keep" }),
    },
  };
}

function bringsResult(event: RunEvent): boolean {
  if (event.type === "notice") return event.kind === "result-without-call";
  return ["history", "result-edit", "call-attempt", "call-end"].includes(event.type);
}

function takesArgumentsFromTool(event: RunEvent): boolean {
  if (event.type === "notice") return event.kind === "chained";
  return event.type === "call-start" && event.parentId !== undefined;
}

/** Whetstone wrote these texts without reading a result. */
function isOwnText(event: RunEvent): boolean {
  if (event.type === "notice") return event.from === "fault";
  return event.type === "run-end" && event.status !== "failed";
}

/**
 * Removes from one run's events, given in order, what the share must not include. `continues` says
 * that an earlier turn came before them.
 */
export function createEventFilter(
  rules: ShareRules,
  continues: boolean,
): (event: RunEvent) => RunEvent {
  let afterResult = continues;
  const callsFromTools = new Set<string | undefined>();
  return (event) => {
    const callId = "callId" in event ? event.callId : undefined;
    afterResult ||= bringsResult(event);
    if (takesArgumentsFromTool(event)) callsFromTools.add(callId);
    const lists = allowListsFor(rules, {
      afterResult: afterResult && !isOwnText(event),
      argumentsFromTool: callsFromTools.has(callId),
      isArgumentsDelta: event.type === "step-delta" && event.part === "arguments",
    });
    const list = { type: "keep", seq: "keep", at: "keep", ...lists[event.type] };
    return allow(event, list as AllowList<RunEvent>);
  };
}
