import type {
  LanguageModelV3,
  LanguageModelV3CallOptions,
  LanguageModelV3StreamPart,
} from "@ai-sdk/provider";
import { LRUCache } from "lru-cache";
import { stringifyJson } from "@/lib/utils/json";
import type { Exchange } from "../wires/wire";

type Send = (url: string, init: RequestInit) => Promise<Response>;

// An SDK model builds its Zod schemas when it is made, a fifth of a step's CPU, so it is kept.
// Its one `fetch` then serves every step, and tells them apart by the signal that each passes.
const models = new LRUCache<string, LanguageModelV3>({ max: 64 });
const senders = new WeakMap<AbortSignal, Send>();

async function fetchForStep(url: string | URL | Request, init?: RequestInit): Promise<Response> {
  const send = init?.signal && senders.get(init.signal);
  if (!send) throw new Error("The AI SDK made a request outside a step.");
  return send(String(url), init);
}

/** The SDK's `doStream`, with every request going through `send`. */
export async function doStream(
  { wire, settings }: Exchange,
  baseURL: string,
  options: LanguageModelV3CallOptions,
  send: Send,
): Promise<ReadableStream<LanguageModelV3StreamPart>> {
  const id = settings.id.trim();
  const key = stringifyJson([settings.provider, baseURL, id]);
  // Given a key and an address, the SDK reads neither from the environment. The real key is the
  // connection's to add.
  const model =
    models.get(key) ?? wire.languageModel(id, { baseURL, apiKey: "unused", fetch: fetchForStep });
  models.set(key, model);
  const { signal } = new AbortController();
  senders.set(signal, send);
  return (await model.doStream({ ...options, abortSignal: signal })).stream;
}
