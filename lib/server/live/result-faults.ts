import type { FaultSchedule } from "@/lib/agent/faults/fault-schedule";
import { DEFAULT_DELAY_MS, firstShareOf, injectedError } from "@/lib/agent/faults/tool-faults";
import { type Fault, ToolFaultKind } from "@/lib/domain/fault";
import type { Json, JsonObject } from "@/lib/domain/json";
import type { Notice } from "@/lib/domain/notice";
import type { WireFormat } from "@/lib/models/providers";
import { asText, fromText, isObject, textAt } from "@/lib/utils/json";
import type { ReplyCall } from "./change-calls";
import { findFields } from "./fields";
import { REQUEST_LAYOUTS } from "./request-layouts";

const RESULT_FAULTS = ToolFaultKind.exclude(["latency"]).options;

const WHAT_THE_MODEL_GOT: Partial<Record<Fault["kind"], string>> = {
  "tool-429": "an error 429 in place of its result",
  "tool-500": "an error 500 in place of its result",
  timeout: "a timeout in place of its result",
  "empty-result": "none of its result",
  "partial-result": "only half of its result",
};

/** For a call that the agent has run: the fault that replaces its result, and how late that is sent on. */
export function pickToolFaults(
  schedule: FaultSchedule,
  { id: callId, name: toolId, arguments: rawArguments }: ReplyCall,
): { fault?: Fault; delayMs: number; notices: Notice[] } {
  // The schedule is told what our own loop would tell it, so that a seed picks the same calls.
  const event = { callId, toolId, arguments: fromText(rawArguments) };
  schedule.observe({ type: "call-start", ...event, name: toolId, step: 0, rawArguments });
  schedule.observe({ type: "call-attempt", ...event, handler: "manual" });
  const place = schedule.placeOfAttempt(callId);
  const latency = schedule.pickFault(["latency"], place, toolId);
  const fault = schedule.pickFault(RESULT_FAULTS, place, toolId);
  const delayMs = latency ? (latency.ms ?? DEFAULT_DELAY_MS) : 0;
  const notices = [latency, fault]
    .filter((each) => each !== undefined)
    .map(({ kind }): Notice => {
      const got = WHAT_THE_MODEL_GOT[kind] ?? `its result ${delayMs} ms late`;
      const message = `Injected: the agent ran ${toolId}, and the model got ${got}.`;
      return { from: "fault", kind, message };
    });
  return { fault, delayMs, notices };
}

/** The tool results in a request's history, in order. */
export function findResults(body: JsonObject, format: WireFormat): JsonObject[] {
  const fields = findFields(body, [REQUEST_LAYOUTS[format].results.path]);
  return fields.map(({ value }) => value).filter(isObject);
}

function errorText(fault: Fault): string {
  if (fault.kind === "timeout") {
    return `Error: the tool gave no answer within ${(fault.ms ?? DEFAULT_DELAY_MS) / 1000} s.`;
  }
  const { status, message } = injectedError(fault);
  return `Error ${status}: ${message}`;
}

/** Changes a result in place. */
export function replaceResult(result: JsonObject, format: WireFormat, fault: Fault): void {
  const { contentKey } = REQUEST_LAYOUTS[format].results;
  const content = result[contentKey] ?? "";
  if (fault.kind !== "empty-result" && fault.kind !== "partial-result") {
    const error = errorText(fault);
    result[contentKey] = format === "gemini" ? { error } : error;
    if (format === "anthropic") result.is_error = true;
    return;
  }
  const share = fault.kind === "empty-result" ? 0 : 0.5;
  if (format === "gemini") result[contentKey] = firstShareOf(content, share);
  else result[contentKey] = asText(firstShareOf(fromText(resultText(content)), share));
}

export function resultText(content: Json): string {
  return Array.isArray(content)
    ? content.map((part) => textAt(part, "text")).join("")
    : asText(content);
}
