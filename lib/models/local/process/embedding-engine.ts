import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import type { Json } from "@/lib/domain/json";
import type { EmbeddingEngine, LaunchOptions } from "../protocol";

// The runtime is installed on demand, so these types describe the part of it that we use.
type OnnxSession = {
  run: (inputs: object) => Promise<{ last_hidden_state: { data: Float32Array } }>;
};
type Onnx = {
  Tensor: new (type: "int64", data: BigInt64Array, shape: number[]) => object;
  InferenceSession: { create: (path: string, options: object) => Promise<OnnxSession> };
};
type Tokenizers = {
  Tokenizer: new (...files: Json[]) => { encode: (text: string) => { ids: number[] } };
};

/** The longest text that the model was trained on. */
const MAX_TOKENS = 256;

export async function loadEmbeddingEngine(launch: LaunchOptions): Promise<EmbeddingEngine> {
  const { runtime, files } = launch;
  const [weights = "", ...vocabulary] = files;
  const load = createRequire(join(runtime, "package.json"));
  const onnx: Onnx = load("onnxruntime-node");
  const { Tokenizer }: Tokenizers = load("@huggingface/tokenizers");
  const texts = await Promise.all(vocabulary.map((path) => readFile(path, "utf8")));
  // biome-ignore lint/plugin: the tokenizer takes its scores as JavaScript numbers.
  const tokenizer = new Tokenizer(...texts.map((text) => JSON.parse(text)));
  // A short text takes only a few milliseconds, so more threads would not help.
  const session = await onnx.InferenceSession.create(weights, { intraOpNumThreads: 1 });
  const tensorOf = (values: number[]): object =>
    new onnx.Tensor("int64", BigInt64Array.from(values, BigInt), [1, values.length]);

  // One text at a time: in a quantized model, a vector would vary with the rest of its batch.
  return async function* (batch) {
    for (const text of batch) {
      const { ids } = tokenizer.encode(text);
      ids.splice(MAX_TOKENS - 1, ids.length - MAX_TOKENS);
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
