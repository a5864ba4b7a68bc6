import { once } from "node:events";
import type { IncomingMessage, ServerResponse } from "node:http";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { LIMITS } from "@/lib/domain/limits";
import { stringifyJson, textAt } from "@/lib/utils/json";
import { networkFailure } from "@/lib/utils/network-failure";
import { decompressed, outboundRequest } from "../network/outbound-fetch";
import { keysIn, type RequestKeys } from "./hide-keys";
import type { Middleware, Middlewares, ModelRequest, ModelResponse, Send } from "./middleware";
import type { Recording } from "./recording";
import { type Endpoint, endpointAt, isUnreadModelPath, restAfter } from "./upstream";

type HeaderValues = ModelResponse["headers"];

export type ProxyTarget = {
  url: URL;
  /** The base URL, which may hold a user name and password. */
  base: URL;
  /** The path on this server that stands for the base URL. */
  ownPath: string;
  recording: Recording;
  middlewares?: () => Middlewares | undefined | Promise<Middlewares | undefined>;
};

/** These describe one connection, so a proxy does not pass them on. */
const HOP_BY_HOP = [
  "connection",
  "expect",
  "host",
  "keep-alive",
  "proxy-authorization",
  "proxy-connection",
  "te",
  "trailer",
  "transfer-encoding",
  "upgrade",
];
const ABOUT_BYTES = ["content-length", "content-encoding"];

function without(headers: HeaderValues, names: string[]): HeaderValues {
  const kept: HeaderValues = {};
  for (const name in headers) if (!names.includes(name)) kept[name] = headers[name];
  return kept;
}

export const isRedirect = (status: number): boolean => status >= 300 && status < 400;

export function errorResponse(status: number, message: string): ModelResponse {
  const body = stringifyJson({ error: { type: "whetstone_error", message } });
  return { status, headers: { "content-type": "application/json" }, body: [Buffer.from(body)] };
}

/** The whole body, or a stream of it if it is too large to record. */
async function readRequestBody(incoming: IncomingMessage): Promise<Buffer | Readable> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of incoming.iterator({ destroyOnReturn: false })) {
    chunks.push(chunk);
    length += chunk.length;
    if (length <= LIMITS.recordedRequestBytes || incoming.readableEnded) continue;
    incoming.unshift(Buffer.concat(chunks));
    return incoming;
  }
  return Buffer.concat(chunks);
}

async function parseRequest(
  { format, model, streamed }: Endpoint,
  bytes: Buffer,
  { encoding, signal, recording }: { encoding?: string; signal: AbortSignal; recording: Recording },
): Promise<ModelRequest | undefined> {
  const plain = encoding ? await buffer(decompressed(Readable.from([bytes]), encoding)) : bytes;
  const body = recording.parseBody(plain);
  if (!body) return undefined;
  return {
    format,
    model: { ...model, id: model.id || textAt(body, "model") },
    streamed: streamed || body.stream === true,
    body,
    signal,
    notices: [],
  };
}

function uncompressed({ headers, body, ...response }: ModelResponse): ModelResponse {
  const encoding = headers["content-encoding"];
  return {
    ...response,
    headers: without(headers, ABOUT_BYTES),
    body: encoding ? decompressed(Readable.from(body), String(encoding)) : body,
  };
}

function chain(middlewares: Middleware[] = [], last: Send): Send {
  return middlewares.reduceRight<Send>((next, each) => (request) => each(request, next), last);
}

/** Writes each chunk to the agent as it comes. */
export async function deliver(
  { status, statusText, headers, body }: ModelResponse,
  outgoing: ServerResponse,
  signal?: AbortSignal,
): Promise<void> {
  // The headers and the chunks that have arrived with them go out in one write.
  outgoing.cork();
  setImmediate(() => outgoing.writableEnded || outgoing.uncork());
  outgoing.writeHead(status, statusText, headers);
  if (!headers["content-length"]) outgoing.flushHeaders();
  try {
    for await (const chunk of body) {
      if (!outgoing.write(chunk)) await once(outgoing, "drain", { signal });
    }
    outgoing.end();
  } catch {
    // The agent gets all that arrived, and then the same broken connection.
    outgoing.socket?.destroySoon();
  }
}

/** Passes one request to the provider and its response back, and records them if they are a model's. */
export async function proxy(
  incoming: IncomingMessage,
  outgoing: ServerResponse,
  { url, base, ownPath, recording, middlewares }: ProxyTarget,
): Promise<void> {
  const { method = "GET" } = incoming;
  const cancel = new AbortController();
  const { signal } = cancel;
  outgoing.once("close", () => outgoing.writableFinished || cancel.abort());
  const headers = without(incoming.headers, HOP_BY_HOP);
  // A browser sends Whetstone's own session cookie to every address on this server.
  if (headers.cookie?.includes("whetstone_session")) delete headers.cookie;
  if (base.username) {
    const credentials = decodeURIComponent(`${base.username}:${base.password}`);
    headers.authorization ??= `Basic ${Buffer.from(credentials).toString("base64")}`;
  }

  /** A redirect within the base URL must lead back to the recorder, or the agent would go around it. */
  function redirected(location: string): string {
    const target = new URL(location, url);
    const rest = restAfter(base, target);
    return rest === undefined ? target.href : ownPath + rest;
  }

  async function forward(body: Buffer | Readable | null, sent = headers): Promise<ModelResponse> {
    const { origin, pathname, search } = url;
    try {
      const path = pathname + search;
      const reply = await outboundRequest({ origin, path, method, headers: sent, body, signal });
      const { statusCode: status, statusText } = reply;
      const given = without(reply.headers, HOP_BY_HOP);
      if (isRedirect(status) && given.location) given.location = redirected(String(given.location));
      return { status, statusText, headers: given, body: reply.body };
    } catch (error) {
      const { message } = networkFailure(error);
      return errorResponse(502, `Whetstone's recorder could not reach ${origin}. ${message}`);
    }
  }

  async function forwardUnread(body: Buffer | Readable | null): Promise<ModelResponse> {
    const refuse = (await middlewares?.())?.onUnreadRequest;
    if (!refuse) return forward(body);
    refuse();
    return errorResponse(400, "Whetstone cannot read this request, so it did not send it.");
  }

  async function respond(): Promise<ModelResponse> {
    const endpoint = method === "POST" && endpointAt(url);
    if (!endpoint) {
      const hasBody = headers["content-length"] ?? incoming.headers["transfer-encoding"];
      const asksModel = method === "POST" && isUnreadModelPath(url);
      return (asksModel ? forwardUnread : forward)(hasBody ? incoming : null);
    }
    const bytes = await readRequestBody(incoming);
    if (bytes instanceof Readable) return forwardUnread(bytes);
    const accepted = incoming.headers["accept-encoding"];
    // Node 20 cannot decompress Zstandard, so such a reply could not be recorded.
    if (accepted?.includes("zstd")) {
      headers["accept-encoding"] = accepted.replace(/,\s*zstd[^,]*|zstd[^,]*,?\s*/, "");
    }
    const encoding = incoming.headers["content-encoding"];
    const parse = (): Promise<ModelRequest | undefined> =>
      parseRequest(endpoint, bytes, { encoding, signal, recording }).catch(() => undefined);
    const keys = (): RequestKeys => keysIn(headers, url, bytes);

    const active = await middlewares?.();
    if (!active) return recording.record({ request: parse, keys, signal }, forward(bytes));
    const original = await parse();
    if (!original) return forwardUnread(bytes);

    const toProvider = chain(active.providerSide, async ({ body }) =>
      uncompressed(
        await (body === original.body
          ? forward(bytes)
          : forward(Buffer.from(stringifyJson(body)), without(headers, ABOUT_BYTES))),
      ),
    );
    const record: Send = (request) =>
      recording.record(
        { request: async () => request, original, keys, signal },
        toProvider(request),
      );
    return chain(active.agentSide, record)(original);
  }

  await deliver(await respond(), outgoing, signal);
}
