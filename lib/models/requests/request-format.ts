import type {
  LanguageModelV3,
  LanguageModelV3Message,
  SharedV3ProviderOptions,
} from "@ai-sdk/provider";
import type { JsonObject } from "@/lib/domain/json";
import type { ModelSettings } from "@/lib/domain/model";
import type { ApiFormat } from "../providers";
import type { PartialReply } from "../streams/partial-reply";
import type { MarkCache } from "./prompt-cache";
import type { ProviderTools } from "./provider-tools";
import type { Workaround } from "./workarounds";

export type AssistantMessage = Extract<LanguageModelV3Message, { role: "assistant" }>;

/** What one request is built from, and the reply to it. */
export type StepContext = {
  api: RequestFormat;
  settings: ModelSettings;
  /** Provider and origin. Reasoning state is sent back only to the source that it came from. */
  source: string;
  tools: ProviderTools;
  workarounds: ReadonlySet<Workaround>;
  reply: PartialReply;
};

/** How the requests of one API differ from those of the others. */
export type RequestFormat = {
  format: ApiFormat;
  /** The call ids that the API accepts in a history. */
  callId: RegExp;
  languageModel: (
    id: string,
    transport: { baseURL: string; apiKey: string; fetch: typeof fetch },
  ) => LanguageModelV3;
  providerOptions?: (context: StepContext) => SharedV3ProviderOptions;
  adaptAssistantMessage?: (
    message: AssistantMessage,
    workarounds: ReadonlySet<Workaround>,
  ) => AssistantMessage;
  /** Adds to the SDK's body our converted tools, and whatever the SDK has no option for. */
  completeBody: (body: JsonObject, context: StepContext) => void;
  /** Left out where the provider caches by itself. */
  markCache?: MarkCache;
  /** Replaces the URL that the SDK chose. */
  path?: string;
  /** For an API that does not stream server-sent events. */
  toServerSentEvents?: (response: Response) => Response;
};
