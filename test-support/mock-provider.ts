import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readText } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import type { ModelSettings, Provider } from "../lib/domain/model";
import { anthropic } from "./mock-provider/anthropic";
import { chat } from "./mock-provider/chat";
import type { Body, Dialect, MockReply, MockRequest, Session } from "./mock-provider/dialect";
import { gemini } from "./mock-provider/gemini";
import { responses } from "./mock-provider/responses";

export type { MockReply, MockRequest };

/** A list is used up in order, and a request past its end is refused. */
export type Script = MockReply[] | ((request: MockRequest) => MockReply | Promise<MockReply>);

export type MockOptions = {
  /** Given one, every request must carry it, in the header that its API uses. */
  apiKey?: string;
  models?: string[];
  /** Off for benchmarks: requests are then neither checked nor kept. */
  checks?: boolean;
};

export type MockProvider = {
  /** The base URL, ending in /v1. The path of a request picks its wire format. */
  url: string;
  /** Every request for a reply, the refused ones too. */
  requests: MockRequest[];
  settings: (provider?: Provider, more?: Partial<ModelSettings>) => ModelSettings;
  close: () => Promise<void>;
};

const DIALECTS = [chat, responses, anthropic, gemini];

/** A scripted provider on loopback that refuses what the real ones refuse. */
export async function startMockProvider(
  script: Script,
  { apiKey, models = ["mock-large", "mock-small"], checks = true }: MockOptions = {},
): Promise<MockProvider> {
  const requests: MockRequest[] = [];
  let ids = 0;
  let answered = 0;
  const session: Session = {
    nextId: (prefix) => `${prefix}_${++ids}`,
    signed: new Map(),
    outputs: new Map(),
  };

  async function answer(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const { url: path = "", headers, method } = incoming;
    const listing = method === "GET" && /^\/v1\/models(\?|$)/.test(path);
    const dialect = listing ? listingDialect(path) : DIALECTS.find((one) => one.path.test(path));
    if (!dialect) return sendJson(response, 404, { error: { message: "Not found" } });
    // Anthropic's own SDK sends its key as a bearer token.
    const bearer = dialect === anthropic ? headers.authorization : undefined;
    const key = String(headers[dialect.keyHeader] ?? bearer ?? "").replace(/^Bearer /, "");
    const badKey = apiKey && key !== apiKey ? `Incorrect API key provided: ${key || "none"}` : "";
    if (listing) {
      if (badKey) return sendJson(response, 401, dialect.error(401, badKey));
      return sendJson(response, 200, dialect.list(models));
    }

    const text = await readText(incoming);
    const body = JSON.parse(text);
    const { format } = dialect;
    const request: MockRequest = { format, path, headers, text, body, ...dialect.summarize(body) };
    if (checks) requests.push(request);
    request.refusal = badKey || (checks ? dialect.refusal(request, session) : undefined);
    const reply = request.refusal ? undefined : await replyTo(request);
    if (!reply) {
      request.refusal ??= "The mock provider's script has no more replies.";
      const status = badKey ? 401 : 400;
      return sendJson(response, status, dialect.error(status, request.refusal));
    }

    if (reply.delayMs) await sleep(reply.delayMs, undefined, { ref: false });
    if (reply.status) {
      const error = reply.body ?? dialect.error(reply.status, reply.message ?? "Scripted error");
      return sendJson(response, reply.status, error, reply.headers);
    }
    const chunks = reply.chunks ?? dialect.chunks(reply, request, session);
    const isStreamed = reply.chunks || body.stream || path.includes(":streamGenerateContent");
    if (isStreamed) await stream(response, reply, chunks);
    else sendJson(response, 200, dialect.whole(chunks), reply.headers);
  }

  function replyTo(request: MockRequest): MockReply | Promise<MockReply> | undefined {
    return Array.isArray(script) ? script[answered++] : script(request);
  }

  const server = createServer((incoming, response) => {
    answer(incoming, response).catch((error) => {
      if (response.headersSent) response.destroy();
      else sendJson(response, 400, { error: { message: `The mock provider threw: ${error}` } });
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;

  return {
    url,
    requests,
    settings: (provider = "compatible", more) => ({
      provider,
      id: "mock-small",
      baseUrl: url,
      ...more,
    }),
    async close() {
      server.close();
      server.closeAllConnections();
      await once(server, "close");
    },
  };
}

function listingDialect(path: string): Dialect {
  if (path.includes("pageSize")) return gemini;
  return path.includes("limit") ? anthropic : chat;
}

function sendJson(response: ServerResponse, status: number, body: unknown, headers = {}): void {
  response.writeHead(status, { "content-type": "application/json", ...headers });
  response.end(typeof body === "string" ? body : JSON.stringify(body));
}

async function stream(
  response: ServerResponse,
  reply: MockReply,
  chunks: unknown[],
): Promise<void> {
  response.writeHead(200, { "content-type": "text/event-stream", ...reply.headers });
  response.flushHeaders();
  for (const chunk of chunks.slice(0, reply.stopAfter)) {
    if (response.destroyed) return;
    // Anthropic and the Responses API name each event, and Anthropic's SDK skips those without a name.
    const name = (chunk as Body)?.type;
    response.write(
      `${name ? `event: ${name}\n` : ""}data: ${typeof chunk === "string" ? chunk : JSON.stringify(chunk)}\n\n`,
    );
    if (reply.chunkDelayMs) await sleep(reply.chunkDelayMs);
  }
  if (reply.end === "cut") response.socket?.end();
  else if (reply.end !== "hang") response.end();
}
