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
import type { Host } from "./local/host";
import { endpointOf } from "./providers";
import { type Access, connect, isModelError, maskKey } from "./remote/connection";

/** The most that Google takes at once. */
const BATCH = 100;
const TIMEOUT_MS = 60_000;

/** Promises, so that trials which start together embed their tools once. */
const known = new LRUCache<string, Promise<Float32Array>>({ max: 20_000 });

/** Its errors are `InputError`s that say what to fix. */
export function createEmbed(settings: ModelSettings, access: Access & { host: Host }): Embed {
  const model = `${endpointOf(settings)} ${settings.id}`;
  const keyOf = (text: string): string => `${model}\n${text}`;

  async function embedAll(texts: string[]): Promise<Float32Array[]> {
    const vectors: Float32Array[] = [];
    try {
      for (let at = 0; at < texts.length; at += BATCH) {
        const batch = texts.slice(at, at + BATCH);
        const ask = settings.provider === "local" ? askLocal : askProvider;
        vectors.push(...(await ask(settings, access, batch)).map(toUnitLength));
      }
      return vectors;
    } catch (error) {
      for (const text of texts) known.delete(keyOf(text));
      throw new InputError(`The embedding model failed: ${maskKey(messageOf(error), access)}`);
    }
  }

  return (texts) => {
    const found = new Map(texts.map((text) => [text, known.get(keyOf(text))]));
    const missing = [...found.keys()].filter((text) => !found.get(text));
    const embedding = embedAll(missing);
    missing.forEach((text, at) => {
      const vector = embedding.then((vectors) => vectors[at] as Float32Array);
      found.set(text, vector);
      known.set(keyOf(text), vector);
    });
    return Promise.all(texts.map((text) => found.get(text) as Promise<Float32Array>));
  };
}

async function askLocal(
  { id }: ModelSettings,
  { host }: { host: Host },
  texts: string[],
): Promise<Float32Array[]> {
  const vectors: Float32Array[] = [];
  for await (const vector of host.run<Float32Array>({ id, kind: "embedding" }, texts)) {
    vectors.push(vector);
  }
  return vectors;
}

async function askProvider(
  settings: ModelSettings,
  access: Access,
  texts: string[],
): Promise<Float32Array[]> {
  if (!settings.id) throw new Error("No model is chosen. Type its id.");
  const connection = connect(settings, access);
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
    throw new Error(`${connection.endpoint}${path} did not give a vector for each text.`);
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
  const placeOf = (item: Json): number => Number(valueAt(item, "index") ?? 0);
  return {
    path: "/embeddings",
    body: { model: id, input: texts, encoding_format: "float" },
    vectorsIn: (reply) =>
      listAt(reply, "data")
        .sort((a, b) => placeOf(a) - placeOf(b))
        .map((item) => listAt(item, "embedding")),
  };
}

function toUnitLength(vector: Float32Array): Float32Array {
  const length = Math.hypot(...vector) || 1;
  return vector.map((value) => value / length);
}
