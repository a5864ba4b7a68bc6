import { request as httpRequest, type IncomingMessage } from "node:http";
import { request as httpsRequest } from "node:https";
import { megabytes } from "@/lib/utils/phrases";
import { type AddressCheck, guardedLookup } from "./private-address";

let allows: AddressCheck | undefined;

/** From now on this process contacts only the addresses that pass; without a check, any. */
export function restrictOutbound(check: AddressCheck | undefined): void {
  allows = check;
}

const NO_BODY = new Set([204, 205, 304]);

/** Fails as the global `fetch` does, which is how the AI SDK knows a network error. */
function failure(message: string, cause: unknown, signal?: AbortSignal): unknown {
  return signal?.aborted ? signal.reason : new TypeError(message, { cause });
}

function bodyOf(
  reply: IncomingMessage,
  mostBytes: number,
  signal?: AbortSignal,
): ReadableStream<Uint8Array> {
  const pieces = reply[Symbol.asyncIterator]();
  let bytes = 0;
  return new ReadableStream({
    async pull(controller) {
      try {
        const { done, value } = await pieces.next();
        bytes += value?.length ?? 0;
        if (bytes > mostBytes)
          throw new Error(`The reply is over the limit of ${megabytes(mostBytes)}.`);
        if (done) controller.close();
        else controller.enqueue(value);
      } catch (error) {
        reply.destroy();
        controller.error(failure("terminated", error, signal));
      }
    },
    cancel: () => void reply.destroy(),
  });
}

function responseOf(reply: IncomingMessage, mostBytes: number, signal?: AbortSignal): Response {
  const { statusCode: status = 502, statusMessage: statusText } = reply;
  if (NO_BODY.has(status)) reply.resume();
  const headers = Object.entries(reply.headers).map(([name, value]) => [name, String(value)]);
  return new Response(NO_BODY.has(status) ? null : bodyOf(reply, mostBytes, signal), {
    status,
    statusText,
    headers: headers as [string, string][],
  });
}

/**
 * The one way out of this process, for a body of text or bytes. It follows no redirect, so that a key
 * cannot go astray, and takes much less CPU than the global `fetch`.
 */
export function outboundFetch(
  address: string,
  init: RequestInit,
  mostBytes = Number.POSITIVE_INFINITY,
): Promise<Response> {
  return new Promise((resolve, reject) => {
    const url = new URL(address);
    const signal = init.signal ?? undefined;
    const headers = Object.fromEntries(new Headers(init.headers));
    const send = url.protocol === "https:" ? httpsRequest : httpRequest;
    // Node gives a DELETE no length of its own accord.
    if (typeof init.body === "string")
      headers["content-length"] = `${Buffer.byteLength(init.body)}`;
    signal?.throwIfAborted();
    const lookup = allows && guardedLookup(url, allows);
    const request = send(url, { method: init.method, headers, lookup });
    // Node's own `signal` can throw uncaught, by giving its error to a socket on its way back to the pool.
    let underWay: { destroy: () => unknown } = request;
    const abort = (): void => void underWay.destroy();
    signal?.addEventListener("abort", abort);
    request
      .on("close", () => signal?.removeEventListener("abort", abort))
      .on("error", (error) => reject(failure("fetch failed", error, signal)))
      .on("response", (reply) => {
        underWay = reply;
        try {
          resolve(responseOf(reply, mostBytes, signal));
        } catch (error) {
          reply.destroy();
          reject(failure("fetch failed", error, signal));
        }
      })
      .end(init.body);
  });
}
