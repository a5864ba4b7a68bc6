import type { ErrorClass } from "@/lib/domain/event";
import type { Effect, ToolSpec } from "@/lib/domain/tool";
import type { HandlerError } from "@/lib/domain/toolbox";
import type { Ending, Failure } from "../ending";
import type { Turn } from "../turn";

/** The request never reached the other side, or was turned away at the door. */
const TURNED_AWAY =
  /^(?:ECONNREFUSED|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT|RATE_?LIMIT(?:ED|_EXCEEDED)?|TOO_MANY_REQUESTS)$/i;
const BROKE_OFF =
  /^(?:ECONNRESET|ECONNABORTED|E?TIME(?:D_?)?OUT|EPIPE|E(?:HOST|NET)UNREACH|UND_ERR_(?:SOCKET|\w+_TIMEOUT)|(?:SERVICE_)?UNAVAILABLE)$/i;
const WILL_NOT_PASS =
  /^(?:ENOTFOUND|ENOENT|EACCES|EPERM|EINVAL|NOT_FOUND|INVALID_\w+|UNAUTH\w+|FORBIDDEN|PERMISSION_DENIED|INSUFFICIENT_QUOTA)$/i;

/** By `status` and `code` only: the wording of a message proves nothing. */
function classOf({ status, code = "" }: HandlerError): ErrorClass {
  if (WILL_NOT_PASS.test(code)) return "permanent";
  if (status !== undefined && status >= 400 && status < 600) {
    const transient =
      status >= 500 ? status !== 501 && status !== 505 : [408, 425, 429].includes(status);
    return transient ? "transient" : "permanent";
  }
  return TURNED_AWAY.test(code) || BROKE_OFF.test(code) ? "transient" : "unknown";
}

export function failureOf(error: HandlerError): Failure {
  return { outcome: "tool-error", message: error.message, error, errorClass: classOf(error) };
}

export function timedOut(tool: ToolSpec, ms: number): Failure {
  const message = `${tool.name} gave no answer within ${ms / 1000} s.`;
  return { ...failureOf({ message, code: "timeout" }), outcome: "timeout" };
}

export function tookNoEffect(ending: Ending): boolean {
  if (ending.outcome === "ok" || ending.error?.afterWrite) return false;
  return ending.error?.status === 429 || TURNED_AWAY.test(ending.error?.code ?? "");
}

/** A tool that waits for approval is taken for a write, unless it says otherwise. */
export function effectOf(turn: Turn, tool: ToolSpec): Effect {
  const { effect, needsApproval } = tool.settings ?? {};
  return effect ?? (needsApproval ? "write" : turn.toolbox.handlerOf(tool).effect);
}
