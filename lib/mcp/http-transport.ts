import { StreamableHTTPClientTransport, type Transport } from "@modelcontextprotocol/client";
import type { Fetch } from "@/lib/domain/network-access";
import type { HandlerError } from "@/lib/domain/toolbox";
import { statusFailure, throwFailure } from "@/lib/utils/network-failure";
import { fromClient, responseForClient } from "./exact-messages";

/** The OAuth tokens of one server. */
export type Credentials = {
  token: () => Promise<string | undefined>;
  /** Called with a token that the server refused. Resolves to whether there is now another. */
  renew: (refused: string | undefined) => Promise<boolean>;
};

export type HttpTransport = Transport & {
  /** Set if the latest answer shows that the URL is no MCP server, should the connection fail. */
  wrongAnswer: () => string | undefined;
};

const NEEDS_SIGN_IN: HandlerError = {
  message: "The MCP server asks for a sign-in (HTTP 401).",
  status: 401,
  code: "SIGN_IN",
};

/** A request that got 401 did nothing, so it is sent once more with a new token. */
function withCredentials(fetch: Fetch, { token, renew }: Credentials): Fetch {
  return async (url, init) => {
    for (const mayRenew of [true, false]) {
      const sent = await token();
      const headers = new Headers(init.headers);
      if (sent) headers.set("authorization", `Bearer ${sent}`);
      const response = await fetch(url, { ...init, headers });
      if (response.status !== 401) return response;
      await response.body?.cancel();
      if (!mayRenew || !(await renew(sent))) break;
    }
    return throwFailure(NEEDS_SIGN_IN);
  };
}

function describeAnswer({ status, headers }: Response): string | undefined {
  if ([404, 405, 406, 415].includes(status)) return `HTTP ${status}`;
  if (status >= 300) return undefined;
  const type = headers.get("content-type")?.split(";")[0] ?? "";
  if (type.includes("html")) return "a web page";
  return type.includes("json") ? "JSON that is not MCP's" : type.slice(0, 60) || "nothing";
}

export function createHttpTransport(
  { url, headers }: { url: string; headers: Record<string, string> },
  plainFetch: Fetch,
  credentials?: Credentials,
): HttpTransport {
  const fetch = credentials ? withCredentials(plainFetch, credentials) : plainFetch;
  let answer: string | undefined;
  const transport = new StreamableHTTPClientTransport(new URL(url), {
    requestInit: { headers },
    redirectPolicy: "same-origin",
    async fetch(address, init = {}) {
      // We do not use the stream of server-initiated messages, and it would never end.
      if (init.method === "GET" && !new Headers(init.headers).has("last-event-id")) {
        return new Response(null, { status: 405 });
      }
      const body = typeof init.body === "string" ? fromClient(init.body) : init.body;
      answer = undefined;
      const response = await fetch(String(address), { ...init, body });
      // The client's errors would lose Retry-After.
      if ([429, 503].includes(response.status))
        throwFailure(statusFailure(response, await response.text()));
      const readable = await responseForClient(response, body);
      const isMcp = /event-stream/.test(response.headers.get("content-type") ?? "");
      answer = isMcp ? undefined : describeAnswer(response);
      return readable;
    },
  });
  const wrongAnswer = (): string | undefined =>
    answer &&
    `This URL is no MCP server: it answered with ${answer}. Check its path, which is often /mcp.`;
  return Object.assign(transport, { wrongAnswer });
}
