import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { text as readText } from "node:stream/consumers";
import { EventStreamCodec } from "@smithy/core/event-streams";
import { onTestFinished } from "vitest";
import { type Script, startMockProvider } from "./mock-provider";
import { type Body, pieces } from "./mock-provider/dialect";
import { tempFolder } from "./temp-folder";

type Seen = { path: string; headers: IncomingHttpHeaders; text: string; body: Body };
type Answer = (request: Seen) => Response | Promise<Response>;

/** A server on loopback that lasts for the test. */
export async function startAnswering(answer: Answer): Promise<{ url: string; seen: Seen[] }> {
  const seen: Seen[] = [];
  const server = createServer(async (incoming, response) => {
    const text = await readText(incoming);
    const body = text.startsWith("{") ? JSON.parse(text) : undefined;
    const request = { path: incoming.url ?? "", headers: incoming.headers, text, body };
    seen.push(request);
    const reply = await answer(request);
    response.writeHead(reply.status, { "content-type": reply.headers.get("content-type") ?? "" });
    response.end(Buffer.from(await reply.arrayBuffer()));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, seen };
}

const PATHS: [RegExp, string][] = [
  [/\/responses/, "/responses"],
  [/\/chat\/completions/, "/chat/completions"],
  [/:streamRawPredict|\/messages/, "/messages"],
  [/:streamGenerateContent/, "/models/gemini-3:streamGenerateContent?alt=sse"],
];

/** Azure, Vertex AI or a gateway: the mock provider's APIs, under any path. */
export async function startGateway(script: Script) {
  const mock = await startMockProvider(script);
  onTestFinished(mock.close);
  return startAnswering(({ path, text }) =>
    fetch(mock.url + PATHS.find(([pattern]) => pattern.test(path))?.[1], {
      method: "POST",
      headers: { "anthropic-version": "2023-06-01" },
      body: text,
    }),
  );
}

/** A credentials file with which Google's library gets its token from loopback, and asks no other host. */
export async function startGoogleSignIn() {
  const tokens = await startAnswering(() =>
    Response.json({ access_token: "from-google", expires_in: 3600 }),
  );
  const [file = "", credentials = ""] = ["token", "credentials.json"].map((name) =>
    join(tempFolder(), name),
  );
  writeFileSync(file, "subject");
  const account = { type: "external_account", audience: "test", subject_token_type: "jwt" };
  writeFileSync(
    credentials,
    JSON.stringify({ ...account, token_url: tokens.url, credential_source: { file } }),
  );
  return { credentials, tokens };
}

const codec = new EventStreamCodec(
  (bytes) => Buffer.from(bytes).toString(),
  (text) => Buffer.from(text),
);

/** Events as AWS's SDK gives them, `{TYPE: PAYLOAD}`, in its binary framing. */
export function awsEventStream(events: object[]): Response {
  const frames = events.flatMap(Object.entries).map(([type, payload]) => {
    const kind = type.endsWith("Exception") ? "exception" : "event";
    const headers = {
      ":message-type": { type: "string", value: kind },
      [`:${kind}-type`]: { type: "string", value: type },
    } as const;
    return codec.encode({ headers, body: Buffer.from(JSON.stringify(payload)) });
  });
  const headers = { "content-type": "application/vnd.amazon.eventstream" };
  return new Response(Buffer.concat(frames), { headers });
}

/** A ConverseStream reply that thinks, says a word and calls `tide` with these arguments. */
export function converseCall(input: string, stopReason = "tool_use"): object[] {
  const delta = (contentBlockIndex: number, delta: object) => ({
    contentBlockDelta: { contentBlockIndex, delta },
  });
  const start = { toolUse: { toolUseId: "tooluse_1", name: "tide" } };
  const cache = { cacheReadInputTokens: 900, cacheWriteInputTokens: 90 };
  return [
    { messageStart: { role: "assistant" } },
    delta(0, { reasoningContent: { text: "Hm." } }),
    delta(0, { reasoningContent: { signature: "signed" } }),
    delta(1, { text: "Looking." }),
    { contentBlockStart: { contentBlockIndex: 2, start } },
    ...pieces(input, {}).map((piece) => delta(2, { toolUse: { input: piece } })),
    { contentBlockStop: { contentBlockIndex: 2 } },
    { messageStop: { stopReason } },
    { metadata: { usage: { inputTokens: 10, outputTokens: 20, totalTokens: 1020, ...cache } } },
  ];
}
