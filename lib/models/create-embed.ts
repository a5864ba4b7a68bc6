import { Readable } from "node:stream";
import { LRUCache } from "lru-cache";
import type { Json } from "@/lib/domain/json";
import type { ModelSettings } from "@/lib/domain/model";
import type { Embed } from "@/lib/similarity/embeddings";
import { InputError, messageOf } from "@/lib/utils/errors";
import {
  isNumeric,
  listAt,
  parseJson,
  roundedNumber,
  stringifyJson,
  valueAt,
} from "@/lib/utils/json";
import type { LocalRunner } from "./local/host";
import { endpointOf } from "./providers";
import { connect, isModelError, type ModelAuth, maskKey } from "./remote/connection";

/** The largest batch that Google accepts. */
const BATCH = 100;
const TIMEOUT_MS = 60_000;

/** Holds promises, so that trials which start together embed their tools only once. */
const cache = new LRUCache<string, Promise<Float32Array>>({ max: 20_000 });

/** Its errors are `InputError`s that say what to fix. */
export function createEmbed(
  settings: ModelSettings,
  options: ModelAuth & { host: LocalRunner },
): Embed {
  const model = `${endpointOf(settings)} ${settings.id}`;
  const keyOf = (text: string): string => `${model}\n${text}`;

  async function embedAll(texts: string[]): Promise<Float32Array[]> {
    const vectors: Float32Array[] = [];
    try {
      for (let at = 0; at < texts.length; at += BATCH) {
        const batch = texts.slice(at, at + BATCH);
        const embed = settings.provider === "local" ? embedLocally : embedWithProvider;
        vectors.push(...(await embed(settings, options, batch)).map(toUnitLength));
      }
      return vectors;
    } catch (error) {
      for (const text of texts) cache.delete(keyOf(text));
      throw new InputError(`The embedding model failed: ${maskKey(messageOf(error), options)}`);
    }
  }

  return (texts) => {
    const found = new Map(texts.map((text) => [text, cache.get(keyOf(text))]));
    const missing = [...found.keys()].filter((text) => !found.get(text));
    const embedding = embedAll(missing);
    missing.forEach((text, at) => {
      const vector = embedding.then((vectors) => vectors[at] as Float32Array);
      found.set(text, vector);
      cache.set(keyOf(text), vector);
    });
    return Promise.all(texts.map((text) => found.get(text) as Promise<Float32Array>));
  };
}

function embedLocally(
  { id }: ModelSettings,
  { host }: { host: LocalRunner },
  texts: string[],
): Promise<Float32Array[]> {
  return Readable.from(host.run({ id, kind: "embedding" }, texts)).toArray();
}

async function embedWithProvider(
  settings: ModelSettings,
  options: ModelAuth,
  texts: string[],
): Promise<Float32Array[]> {
  if (!settings.id) throw new Error("No model is chosen. Type its id.");
  const connection = connect(settings, options);
  if (isModelError(connection)) throw new Error(connection.message);
  const { path, body, vectorsIn } = requestFor(settings, texts);
  const response = await connection.send(connection.endpoint + path, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: stringifyJson(body),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  if (isModelError(response)) throw new Error(response.message);
  const vectors = vectorsIn(parseJson(await response.text()));
  const isVector = (values: Json[]): boolean => values.length > 0 && values.every(isNumeric);
  if (vectors.length !== texts.length || !vectors.every(isVector)) {
    throw new Error(`${connection.endpoint}${path} did not return a vector for each text.`);
  }
  return vectors.map((values) => Float32Array.from(values, roundedNumber));
}

function requestFor(
  { provider, id }: ModelSettings,
  texts: string[],
): { path: string; body: Json; vectorsIn: (reply: unknown) => Json[][] } {
  if (provider === "google") {
    const model = `models/${encodeURIComponent(id.replace(/^models\//, ""))}`;
    return {
      path: `/${model}:batchEmbedContents`,
      body: { requests: texts.map((text) => ({ model, content: { parts: [{ text }] } })) },
      vectorsIn: (reply) => listAt(reply, "embeddings").map((item) => listAt(item, "values")),
    };
  }
  const indexOf = (item: Json): number => Number(valueAt(item, "index") ?? 0);
  return {
    path: "/embeddings",
    body: { model: id, input: texts, encoding_format: "float" },
    vectorsIn: (reply) =>
      listAt(reply, "data")
        .sort((a, b) => indexOf(a) - indexOf(b))
        .map((item) => listAt(item, "embedding")),
  };
}

function toUnitLength(vector: Float32Array): Float32Array {
  const length = Math.hypot(...vector) || 1;
  return vector.map((value) => value / length);
}
