import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import type { Json } from "@/lib/domain/json";
import type { EmbeddingEngine, Launch } from "../protocol";

// The runtime is no dependency of ours, so these state the part of it that we use.
type Session = {
  run: (inputs: object) => Promise<{ last_hidden_state: { data: Float32Array } }>;
};
type Onnx = {
  Tensor: new (type: "int64", data: BigInt64Array, shape: number[]) => object;
  InferenceSession: { create: (path: string, options: object) => Promise<Session> };
};
type Tokenizers = {
  Tokenizer: new (...files: Json[]) => { encode: (text: string) => { ids: number[] } };
};

/** The model was trained on no longer texts. */
const MOST_TOKENS = 256;

export async function loadEmbeddingEngine({ runtime, files }: Launch): Promise<EmbeddingEngine> {
  const [weights = "", ...vocabulary] = files;
  const load = createRequire(join(runtime, "package.json"));
  const onnx: Onnx = load("onnxruntime-node");
  const { Tokenizer }: Tokenizers = load("@huggingface/tokenizers");
  const texts = await Promise.all(vocabulary.map((path) => readFile(path, "utf8")));
  // biome-ignore lint/plugin: the tokenizer takes its scores as JavaScript numbers.
  const tokenizer = new Tokenizer(...texts.map((text) => JSON.parse(text)));
  // A short text takes a few milliseconds, which more threads would spend on waiting.
  const session = await onnx.InferenceSession.create(weights, { intraOpNumThreads: 1 });
  const tensorOf = (values: number[]): object =>
    new onnx.Tensor("int64", BigInt64Array.from(values, BigInt), [1, values.length]);

  // One text at a time: in a quantized model, a vector would vary with the rest of its batch.
  return async function* (batch) {
    for (const text of batch) {
      const { ids } = tokenizer.encode(text);
      ids.splice(MOST_TOKENS - 1, ids.length - MOST_TOKENS);
      const { last_hidden_state: states } = await session.run({
        input_ids: tensorOf(ids),
        attention_mask: tensorOf(ids.map(() => 1)),
        token_type_ids: tensorOf(ids.map(() => 0)),
      });
      const sum = new Float32Array(states.data.length / ids.length);
      states.data.forEach((value, at) => {
        sum[at % sum.length] = (sum[at % sum.length] ?? 0) + value;
      });
      yield sum;
    }
  };
}
