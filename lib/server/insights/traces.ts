import { setImmediate } from "node:timers/promises";
import type { JsonObject } from "@/lib/domain/json";
import type { RunChoice } from "@/lib/domain/run";
import type { Database } from "@/lib/store/database/tables";
import { chosenRuns } from "@/lib/store/runs/chosen-runs";
import type { RunStore } from "@/lib/store/runs/run-store";
import { genAiSpans, otlpRequest } from "@/lib/trace/otel/genai-spans";
import { conversationMask } from "@/lib/trace/share/conversation-mask";
import { InputError, messageOf, rootCause } from "@/lib/utils/errors";
import { parseJson, stringifyJson, textAt, valueAt } from "@/lib/utils/json";
import { plural } from "@/lib/utils/phrases";
import type { Keyring } from "../keys/keys";
import { outboundFetch } from "../network/outbound-fetch";
import { turnsUpTo, withEvents } from "../runs/conversation";

const BATCH_CHARACTERS = 1_000_000;
const TIMEOUT_MS = 30_000;
const SHOWN_ERROR_CHARACTERS = 300;

function urlOf(endpoint: string): URL {
  const url = URL.parse(endpoint.trim());
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new InputError(
      "The endpoint must start with http:// or https://, as in http://localhost:4318.",
    );
  }
  // As with OTEL_EXPORTER_OTLP_ENDPOINT, a base address gets the path for traces.
  if (!url.pathname.endsWith("/traces")) url.pathname = url.pathname.replace(/\/?$/, "/v1/traces");
  return url;
}

function headersOf(text: string): Headers {
  const headers = new Headers();
  for (const [index, line] of text.split("\n").entries()) {
    if (line.trim() === "") continue;
    const [, name, value] = /^\s*([\w-]+)\s*[:=]([\t -~]*)\r?$/.exec(line) ?? [];
    if (!name || !value)
      throw new InputError(`Header ${index + 1} is not written as "Name: value".`);
    headers.append(name, value);
  }
  headers.set("content-type", "application/json");
  return headers;
}

/** Gives the reason if the endpoint did not take every span. */
async function post(url: URL, init: RequestInit): Promise<string | undefined> {
  try {
    const response = await outboundFetch(url.href, { method: "POST", ...init });
    const text = await response.text();
    if (!response.ok)
      return `answered ${response.status}: ${text.slice(0, SHOWN_ERROR_CHARACTERS)}`;
    const partial = valueAt(parseJson(text) ?? null, "partialSuccess") ?? null;
    const rejected = Number(valueAt(partial, "rejectedSpans") ?? 0);
    return rejected > 0
      ? `rejected ${plural(rejected, "span")}: ${textAt(partial, "errorMessage")}`
      : undefined;
  } catch (error) {
    return `cannot be reached: ${messageOf(rootCause(error))}`;
  }
}

/** The spans of each chosen run. Runs that have not ended are left out. */
export async function* tracesOf(
  { db, runStore, keyring }: { db: Database; runStore: RunStore; keyring: Keyring },
  { projectId, runs, content }: { projectId: string; runs: RunChoice; content: boolean },
): AsyncGenerator<JsonObject[]> {
  const secrets = await keyring.secrets();
  for (const runId of await chosenRuns(db, projectId, runs)) {
    const turns = await turnsUpTo(runStore, runId);
    if (!turns.at(-1)?.ended) continue;
    const conversation = await withEvents(runStore, turns, content ? "results" : "preview");
    const { mask, learn } = conversationMask(secrets);
    for (const { events } of content ? conversation : []) learn(events);
    yield genAiSpans(conversation, { content, mask });
    await setImmediate();
  }
}

/** Sends traces by OTLP over HTTP, as JSON. The headers are not stored. */
export async function sendTraces(
  traces: AsyncIterable<JsonObject[]>,
  collector: { endpoint: string; headers: string },
  signal?: AbortSignal,
): Promise<{ runs: number; spans: number }> {
  const [url, headers] = [urlOf(collector.endpoint), headersOf(collector.headers)];
  const sent = { runs: 0, spans: 0 };
  let batch: JsonObject[][] = [];
  let characters = 0;

  async function flush(): Promise<void> {
    const spans = batch.flat();
    const refusal = await post(url, {
      headers,
      body: stringifyJson(otlpRequest(spans)),
      signal: AbortSignal.any([AbortSignal.timeout(TIMEOUT_MS), ...(signal ? [signal] : [])]),
    });
    if (refusal) {
      const before = sent.runs > 0 ? `After ${plural(sent.runs, "run")}, ` : "";
      throw new InputError(`${before}${url.origin}${url.pathname} ${refusal}`);
    }
    sent.runs += batch.length;
    sent.spans += spans.length;
    [batch, characters] = [[], 0];
  }

  for await (const spans of traces) {
    batch.push(spans);
    characters += stringifyJson(spans).length;
    if (characters >= BATCH_CHARACTERS) await flush();
  }
  if (batch.length > 0) await flush();
  return sent;
}
