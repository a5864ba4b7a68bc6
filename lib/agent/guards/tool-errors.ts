import type { ErrorClass } from "@/lib/domain/event";
import type { Effect, ToolSpec } from "@/lib/domain/tool";
import type { HandlerError } from "@/lib/domain/toolbox";
import type { CallEnding, CallFailure } from "../ending";
import type { TurnState } from "../turn";

/** The request never reached the server, or the server rejected it before doing any work. */
const REJECTED_BEFORE_PROCESSING =
  /^(?:ECONNREFUSED|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT|RATE_?LIMIT(?:ED|_EXCEEDED)?|TOO_MANY_REQUESTS)$/i;
const CONNECTION_FAILED =
  /^(?:ECONNRESET|ECONNABORTED|E?TIME(?:D_?)?OUT|EPIPE|E(?:HOST|NET)UNREACH|UND_ERR_(?:SOCKET|\w+_TIMEOUT)|(?:SERVICE_)?UNAVAILABLE)$/i;
const PERMANENT_ERROR =
  /^(?:ENOTFOUND|ENOENT|EACCES|EPERM|EINVAL|NOT_FOUND|INVALID_\w+|UNAUTH\w+|FORBIDDEN|PERMISSION_DENIED|INSUFFICIENT_QUOTA)$/i;

/** Uses only `status` and `code`, because the text of an error message is not reliable. */
function classOf({ status, code = "" }: HandlerError): ErrorClass {
  if (PERMANENT_ERROR.test(code)) return "permanent";
  if (status !== undefined && status >= 400 && status < 600) {
    const transient =
      status >= 500 ? status !== 501 && status !== 505 : [408, 425, 429].includes(status);
    return transient ? "transient" : "permanent";
  }
  return REJECTED_BEFORE_PROCESSING.test(code) || CONNECTION_FAILED.test(code)
    ? "transient"
    : "unknown";
}

export function failureOf(error: HandlerError): CallFailure {
  return { outcome: "tool-error", message: error.message, error, errorClass: classOf(error) };
}

export function timedOut(tool: ToolSpec, ms: number): CallFailure {
  const message = `${tool.name} gave no answer within ${ms / 1000} s.`;
  return { ...failureOf({ message, code: "timeout" }), outcome: "timeout" };
}

export function tookNoEffect(ending: CallEnding): boolean {
  if (ending.outcome === "ok" || ending.error?.afterWrite) return false;
  return ending.error?.status === 429 || REJECTED_BEFORE_PROCESSING.test(ending.error?.code ?? "");
}

/** A tool that needs approval counts as a write, unless its `effect` says otherwise. */
export function effectOf(turn: TurnState, tool: ToolSpec): Effect {
  const { effect, needsApproval } = tool.settings ?? {};
  return effect ?? (needsApproval ? "write" : turn.toolbox.handlerOf(tool).effect);
}
