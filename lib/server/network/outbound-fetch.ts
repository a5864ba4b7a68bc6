import { pipeline, type Readable, type Transform } from "node:stream";
import { createBrotliDecompress, createUnzip } from "node:zlib";
import type { Agent, Dispatcher, EnvHttpProxyAgent, Pool } from "undici";
import { megabytes } from "@/lib/utils/phrases";
import { type Environment, readEnvironment } from "../config";
import { type AddressCheck, checkBeforeProxy, guardedLookup } from "./private-address";

const NO_BODY = new Set([204, 205, 304]);
// Unlike undici's `fetch`, these report an error if the compressed data was cut off.
const DECOMPRESSORS = new Map<string, () => Transform>([
  ["gzip", createUnzip],
  ["x-gzip", createUnzip],
  ["deflate", createUnzip],
  ["br", createBrotliDecompress],
]);

/** Callers set their own time limits, and a model may think for longer than undici would wait. */
const NO_TIMEOUTS = { headersTimeout: 0, bodyTimeout: 0 };

type Send = (options: Dispatcher.RequestOptions) => Promise<Dispatcher.ResponseData>;

let allows: AddressCheck | undefined;
let sender: Promise<Send> | undefined;

/** Limits this process to the addresses that pass the check. Undefined allows all addresses. */
export function restrictOutbound(check: AddressCheck | undefined): void {
  allows = check;
  sender = undefined;
}

/** The proxies that the usual variables name, if any. This machine is always reached directly. */
function proxiesOf(environment: Environment): EnvHttpProxyAgent.Options | undefined {
  const setting = (name: string): string =>
    environment[name] || environment[name.toUpperCase()] || "";
  const [httpProxy, httpsProxy] = ["http_proxy", "https_proxy"]
    .map(setting)
    .map((proxy) => (proxy && !proxy.includes("://") ? `http://${proxy}` : proxy));
  const skipped = setting("no_proxy");
  if (!(httpProxy || httpsProxy) || skipped === "*") return undefined;
  const noProxy = `${skipped},localhost,127.0.0.1,[::1]`;
  // Like curl, it asks for a tunnel only for HTTPS: most proxies open one to no other port.
  return { httpProxy, httpsProxy, noProxy, proxyTunnel: false };
}

/** undici is loaded at the first request, since most commands make none. */
async function createSender(check: AddressCheck | undefined): Promise<Send> {
  // The type of undici's default export leaves the proxy's class out.
  const { Agent, EnvHttpProxyAgent, Pool } = (await import("undici"))
    .default as unknown as typeof import("undici");
  const settings: Agent.Options = {
    ...NO_TIMEOUTS,
    factory(origin, options: Pool.Options) {
      const isProxied = typeof options.connect === "function";
      if (!check || isProxied) return new Pool(origin, options);
      return new Pool(origin, {
        ...options,
        connect: { lookup: guardedLookup(new URL(origin), check) },
      });
    },
  };
  const proxies = proxiesOf(readEnvironment());
  const agent = proxies ? new EnvHttpProxyAgent({ ...settings, ...proxies }) : new Agent(settings);
  return async (options) => {
    if (proxies && check) await checkBeforeProxy(new URL(options.origin ?? ""), check);
    // `request` uses much less CPU than `fetch`, which matters for each model call.
    return agent.request(options);
  };
}

/** Sends a request under this process's outbound rules, and gives the reply's bytes as they come. */
export async function outboundRequest(
  options: Dispatcher.RequestOptions,
): Promise<Dispatcher.ResponseData> {
  sender ??= createSender(allows);
  const reply = await (await sender)(options);
  // The reader of the body gets its errors. Without this, an unread body could crash the process.
  reply.body.on("error", () => {});
  return reply;
}

/** Builds the same error as the global `fetch`, which the AI SDK recognises as a network error. */
function failure(message: string, cause: unknown, signal?: AbortSignal | null): unknown {
  return signal?.aborted ? signal.reason : new TypeError(message, { cause });
}

export function decompressed(body: Readable, contentEncoding: string): Readable {
  return contentEncoding.split(",").reduceRight((source, name) => {
    const decompressor = DECOMPRESSORS.get(name.trim().toLowerCase())?.();
    if (!decompressor) return source;
    decompressor.on("error", (error) => {
      if (source.errored) return;
      error.message = `The reply is not valid ${name.trim()} data: ${error.message}.`;
    });
    return pipeline(source, decompressor, () => {});
  }, body);
}

function limitedStream(
  body: Readable,
  maxBytes: number,
  signal?: AbortSignal | null,
): ReadableStream<Uint8Array> {
  const chunks = body[Symbol.asyncIterator]();
  let bytes = 0;
  return new ReadableStream({
    async pull(controller) {
      try {
        const { done, value } = await chunks.next();
        bytes += value?.length ?? 0;
        if (bytes > maxBytes)
          throw new Error(`The reply is over the limit of ${megabytes(maxBytes)}.`);
        if (done) controller.close();
        else controller.enqueue(value);
      } catch (error) {
        body.destroy();
        controller.error(failure("terminated", error, signal));
      }
    },
    cancel: () => void body.destroy(),
  });
}

/**
 * `fetch` for every outgoing request of this process. It follows no redirects, so that an API key cannot
 * be sent to another host. `maxBytes` limits the size of the decompressed reply.
 */
export async function outboundFetch(
  address: string,
  { method = "GET", headers, body, signal }: RequestInit,
  maxBytes = Number.POSITIVE_INFINITY,
): Promise<Response> {
  const { origin, pathname, search } = new URL(address);
  try {
    const reply = await outboundRequest({
      origin,
      path: pathname + search,
      method,
      headers: Object.fromEntries(new Headers(headers)),
      body: body as string | Uint8Array | undefined,
      signal,
    });
    const { statusCode: status, statusText } = reply;
    const given = new Headers(
      Object.entries(reply.headers).map(([name, value]): [string, string] => [name, String(value)]),
    );
    if (NO_BODY.has(status) || method === "HEAD" || given.get("content-length") === "0") {
      reply.body.resume();
      return new Response(null, { status, statusText, headers: given });
    }
    const bytes = decompressed(reply.body, given.get("content-encoding") ?? "");
    const stream = limitedStream(bytes, maxBytes, signal);
    return new Response(stream, { status, statusText, headers: given });
  } catch (error) {
    throw failure("fetch failed", error, signal);
  }
}
