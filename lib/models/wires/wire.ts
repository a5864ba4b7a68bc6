import type { LanguageModelV3, SharedV3ProviderOptions } from "@ai-sdk/provider";
import type { Json, JsonObject } from "@/lib/domain/json";
import type { ModelSettings } from "@/lib/domain/model";
import type { WireFormat } from "../providers";
import type { AssistantMessage } from "../remote/build-prompt";
import type { Draft } from "../remote/draft";
import type { Remedy } from "../remote/remedies";
import type { WireTools } from "../remote/wire-tools";

/** One request and its reply. */
export type Exchange = {
  wire: Wire;
  settings: ModelSettings;
  /** Provider and origin. State goes back only to the source that it came from. */
  source: string;
  tools: WireTools;
  remedies: ReadonlySet<Remedy>;
  draft: Draft;
};

/** Sees each raw chunk as it arrives, and reports its deltas. */
export type ChunkReader = {
  take: (chunk: Json) => void;
  /** The chunks that the SDK is to read. `sawDone` is whether the stream ended with `[DONE]`. */
  end: (sawDone: boolean) => Json[];
};

/** All that differs between providers' APIs. */
export type Wire = {
  format: WireFormat;
  /** The call ids that it accepts in a history. */
  callId: RegExp;
  languageModel: (
    id: string,
    transport: { baseURL: string; apiKey: string; fetch: typeof fetch },
  ) => LanguageModelV3;
  options?: (exchange: Exchange) => SharedV3ProviderOptions;
  shapeTurn?: (turn: AssistantMessage, remedies: ReadonlySet<Remedy>) => AssistantMessage;
  /** Puts the converted tools, and what the SDK has no option for, into the SDK's body. */
  completeBody: (body: JsonObject, exchange: Exchange) => void;
  readChunks: (draft: Draft) => ChunkReader;
  /** Has the last word on the draft, once the stream is over. */
  settle?: (draft: Draft) => void;
};
