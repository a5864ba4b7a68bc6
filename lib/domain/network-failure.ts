import { isInputError } from "./input-error";
import { retryAfterMs } from "./retry-after";
import type { HandlerError } from "./toolbox";
import { messageOf } from "./values";

const BODY_SHOWN = 2_000;

/** A reply that is no success, with the start of what it said. */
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
  let root = error;
  while (root instanceof Error && root.cause instanceof Error) root = root.cause;
  const { code, syscall } = (root ?? {}) as { code?: unknown; syscall?: unknown };
  // A request that could not even be made will not do better next time.
  if (typeof code !== "string")
    return { message: messageOf(root), code: isInputError(root) ? "EINVAL" : undefined };
  const said = syscall ? "" : messageOf(root);
  return { message: said && code !== "ECONNRESET" ? said : `The request failed (${code}).`, code };
}
