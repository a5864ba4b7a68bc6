import type { Fetch } from "@/lib/domain/network-access";
import type { HttpRequest } from "@/lib/sandbox/protocol";
import { InputError } from "@/lib/utils/errors";

const MAX_REDIRECTS = 5;
const REDIRECTS = [301, 302, 303, 307, 308];
/** The only headers that follow a redirect to another origin: any other may hold a secret. */
const CROSS_ORIGIN_HEADERS = ["accept", "accept-language", "user-agent"];
/** The HTTP client sets these headers itself. */
const CONNECTION_HEADERS =
  /^(host|content-length|transfer-encoding|connection|upgrade|accept-encoding)$/i;

export const isSafeMethod = (method: string): boolean => method === "GET" || method === "HEAD";

export type SendOptions = {
  fetch: Fetch;
  /** The origins that the project allows. */
  hosts: string[];
  signal: AbortSignal;
  /** Called when a request that may have changed data has reached the server. */
  onWrite: () => void;
};

function headersOf(pairs: HttpRequest["headers"]): Headers {
  const headers = new Headers({ "user-agent": "Whetstone" });
  for (const [name, value] of pairs) {
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name) || /[^\t -~\xa0-\xff]/.test(value)) {
      throw new InputError(
        `The header \`${name}\` holds a line break or another character that is invalid in a header.`,
      );
    }
    if (!CONNECTION_HEADERS.test(name)) headers.set(name, value);
  }
  return headers;
}

/** Sends a tool's request and follows its redirects, to allowed hosts only. */
export async function sendRequest(
  request: HttpRequest,
  { fetch, hosts, signal, onWrite }: SendOptions,
): Promise<Response> {
  let { method, body } = request;
  let url = new URL(request.url);
  let headers = headersOf(request.headers);
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    if (!/^https?:$/.test(url.protocol) || !hosts.includes(url.origin)) {
      const what = redirects > 0 ? "The request was redirected to" : "The request is for";
      const message = `${what} ${url.protocol}//${url.host}, which the project does not allow.`;
      throw Object.assign(new InputError(message), { code: "FORBIDDEN" });
    }
    const response = await fetch(url.href, { method, headers, body, signal });
    const { status } = response;
    if (!isSafeMethod(method) && ![429, 307, 308].includes(status)) onWrite();
    const location = response.headers.get("location");
    if (!location || !REDIRECTS.includes(status)) {
      return Object.defineProperty(response, "url", { value: url.href });
    }

    await response.body?.cancel();
    if (method !== "HEAD" && (status === 303 || (status < 303 && method === "POST"))) {
      [method, body] = ["GET", undefined];
      headers.delete("content-type");
    }
    const next = new URL(location, url);
    if (next.origin !== url.origin) {
      if (body !== undefined) {
        throw new InputError(
          `The request was redirected to ${next.origin}, and a body is not sent on to another host.`,
        );
      }
      headers = new Headers([...headers].filter(([name]) => CROSS_ORIGIN_HEADERS.includes(name)));
    }
    url = next;
  }
  throw new InputError(`The request was redirected more than ${MAX_REDIRECTS} times.`);
}
