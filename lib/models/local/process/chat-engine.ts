import { createRequire } from "node:module";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import type { JsonObject } from "@/lib/domain/json";
import { messageOf } from "@/lib/utils/errors";
import { markLongNumbers, unmarkLongNumbers } from "../../marked-numbers";
import type { ChatEngine, LaunchOptions } from "../protocol";
import { readOutput } from "./read-output";
import { CALL_END, replyPrefix, templateInput } from "./write-prompt";

// The runtime is installed on demand, so these types describe the part of it that we use.
type Sequence = {
  contextSize: number;
  nextTokenIndex: number;
  context: { dispose: () => Promise<void> };
  adaptStateToTokens: (tokens: number[], allowShift: boolean) => Promise<void>;
  evaluateWithoutGeneratingNewTokens: (tokens: number[]) => Promise<void>;
  evaluate: (tokens: number[], sampling: object) => AsyncIterable<number>;
};
type LlamaModel = {
  trainContextSize: number;
  fileInfo: { metadata: { tokenizer?: { chat_template?: string } } };
  tokens: { bos: number; bosString: string; eosString: string; shouldPrependBosToken: boolean };
  tokenize: (text: string, specialTokens: boolean) => number[];
  detokenize: (tokens: number[], specialTokens: boolean, before: number[]) => string;
  createContext: (options: object) => Promise<{ getSequence: () => Sequence }>;
};
type Llama = {
  getLlama: (options: object) => Promise<{ loadModel: (options: object) => Promise<LlamaModel> }>;
};
type Jinja = { Template: new (source: string) => { render: (input: object) => string } };

const OUTPUT_TOKENS = 1_024;
const CONTEXT_STEP = 4_096;
/** The prompt is evaluated in batches, since a run can be cancelled only between them. */
const BATCH_TOKENS = 256;

export async function loadChatEngine(launch: LaunchOptions): Promise<ChatEngine> {
  const { runtime, files, threads } = launch;
  const [modelPath = ""] = files;
  const load = createRequire(join(runtime, "package.json"));
  const { getLlama }: Llama = await import(pathToFileURL(load.resolve("node-llama-cpp")).href);
  const { Template }: Jinja = load("@huggingface/jinja");
  // There is no build for Apple silicon without Metal.
  const gpu = process.platform === "darwin" && process.arch === "arm64" ? "metal" : false;
  const llama = await getLlama({ gpu, build: "never", maxThreads: threads });
  const model = await llama.loadModel({ modelPath }).catch((error: unknown) => {
    throw new Error(`${basename(modelPath)} could not be loaded as a model: ${messageOf(error)}`);
  });
  const source = model.fileInfo.metadata.tokenizer?.chat_template;
  if (!source) throw new Error(`${basename(modelPath)} has no chat template. Use a chat model.`);
  const template = new Template(source);
  let loaded: Sequence | undefined;

  function tokensOf(body: JsonObject): number[] {
    const { bos, bosString, eosString, shouldPrependBosToken } = model.tokens;
    const input = {
      ...(markLongNumbers(templateInput(body, `${source}`)) as JsonObject),
      bos_token: bosString,
      eos_token: eosString,
    };
    const prompt = unmarkLongNumbers(template.render(input));
    const tokens = model.tokenize(prompt + replyPrefix(body), true);
    return shouldPrependBosToken && tokens[0] !== bos ? [bos, ...tokens] : tokens;
  }

  /** Sizes the context to the conversation instead of the model's maximum, to save memory. */
  async function sequenceFor(length: number): Promise<Sequence> {
    if (loaded && loaded.contextSize >= length) return loaded;
    await loaded?.context.dispose();
    loaded = undefined;
    const wanted = Math.ceil(length / CONTEXT_STEP) * CONTEXT_STEP;
    const contextSize = Math.min(wanted, model.trainContextSize);
    loaded = (await model.createContext({ contextSize, threads })).getSequence();
    return loaded;
  }

  return async function* (body, signal): AsyncIterable<JsonObject> {
    const prompt = tokensOf(body);
    const room = model.trainContextSize - prompt.length - 1;
    if (room <= 0) {
      throw new Error(
        `The request has ${prompt.length} tokens, but this model accepts at most ${model.trainContextSize}. Turn on the shortlist, or start a new conversation.`,
      );
    }
    const most = Math.min(Number(body.max_tokens ?? OUTPUT_TOKENS), room);
    const sequence = await sequenceFor(prompt.length + most + 1);
    const known = prompt.slice(0, -1);
    await sequence.adaptStateToTokens(known, false);
    const cached = sequence.nextTokenIndex;
    for (let at = cached; at < known.length; at += BATCH_TOKENS) {
      signal.throwIfAborted();
      await sequence.evaluateWithoutGeneratingNewTokens(known.slice(at, at + BATCH_TOKENS));
    }

    const written: number[] = [];
    async function* write(): AsyncIterable<string> {
      let text = replyPrefix(body);
      yield text;
      let shown = 0;
      const sampling = { temperature: body.temperature ?? 0 };
      for await (const token of sequence.evaluate(prompt.slice(-1), sampling)) {
        signal.throwIfAborted();
        written.push(token);
        const piece = model.detokenize(written.slice(shown), true, written.slice(0, shown));
        // A character may take several tokens.
        if (!piece.endsWith("\uFFFD")) {
          shown = written.length;
          text += piece;
          yield piece;
        }
        if (written.length >= most) return;
        if (body.parallel_tool_calls === false && text.includes(CALL_END)) return;
      }
    }

    let finish = "stop";
    for await (const delta of readOutput(write())) {
      if (delta.tool_calls) finish = "tool_calls";
      yield { choices: [{ index: 0, delta }] };
    }
    yield {
      choices: [{ index: 0, delta: {}, finish_reason: written.length < most ? finish : "length" }],
      usage: {
        prompt_tokens: prompt.length,
        completion_tokens: written.length,
        prompt_tokens_details: { cached_tokens: cached },
      },
    };
  };
}
