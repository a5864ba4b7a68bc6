import type {
  LanguageModelV3,
  LanguageModelV3Message,
  SharedV3ProviderOptions,
} from "@ai-sdk/provider";
import type { JsonObject } from "@/lib/domain/json";
import type { ModelSettings } from "@/lib/domain/model";
import type { WireFormat } from "../providers";
import type { PartialReply } from "../streams/partial-reply";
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
  format: WireFormat;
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
};
