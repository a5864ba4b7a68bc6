import type { HandlerError } from "@/lib/domain/toolbox";
import { isInputError, messageOf, rootCause } from "./errors";

const BODY_SHOWN = 2_000;

/** The error for a response with a failure status. It includes the start of the body. */
export function statusFailure(
  { status, headers }: Pick<Response, "status" | "headers">,
  body: string,
): HandlerError {
  // Cut between words: half of a secret could not be masked.
  const shown =
    body.length > BODY_SHOWN ? body.slice(0, BODY_SHOWN).replace(/[^\s"]*$/, "…") : body;
  const message = `HTTP ${status}${shown.trim() && `: ${shown.trim()}`}`;
  return { message, status, retryAfterMs: retryAfterMs(headers) };
}

/** A request that got no reply. Node's own message is left out, since it gives the address. */
export function networkFailure(error: unknown): HandlerError {
  const root = rootCause(error);
  const { code, syscall } = (root ?? {}) as { code?: unknown; syscall?: unknown };
  // A request that could not even be built would fail again, so it is not retried.
  if (typeof code !== "string")
    return { message: messageOf(root), code: isInputError(root) ? "EINVAL" : undefined };
  const said = syscall ? "" : messageOf(root);
  return { message: said && code !== "ECONNRESET" ? said : `The request failed (${code}).`, code };
}

/** The wait that a reply asks for. `Retry-After` is seconds or a date. */
export function retryAfterMs(headers: Pick<Headers, "get"> | undefined): number | undefined {
  const after = headers?.get("retry-after") || "none";
  const wait = [
    Number.parseFloat(headers?.get("retry-after-ms") ?? ""),
    Number(after) * 1000,
    Date.parse(after) - Date.now(),
  ].find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, Math.ceil(wait));
}

/** Throws an error that carries its `failure` through code that knows only errors. */
export function throwFailure(failure: HandlerError): never {
  throw Object.assign(new Error(failure.message), { failure });
}
