import type { LanguageModelV3CallOptions as CallOptions, LanguageModelV3 } from "@ai-sdk/provider";
import { LRUCache } from "lru-cache";
import type { JsonObject } from "@/lib/domain/json";
import type { StepRequest } from "@/lib/domain/model";
import { parseJsonOrThrow, stringifyJson } from "@/lib/utils/json";
import { unmarkLongNumbers } from "../marked-numbers";
import { buildPrompt } from "./build-prompt";
import type { StepContext } from "./request-format";
import { restoreSearchBlocks } from "./search-blocks";

type ProviderRequest = { url: string; headers: Record<string, string>; body: JsonObject };

const USER_SETTINGS = [
  "temperature",
  "toolChoice",
  "maxOutputTokens",
  "reasoningEffort",
  "providerOptions.anthropic.thinking",
  "toolContent",
];

/** Thrown by the SDK's `fetch`, so that the SDK stops once it has built the request. */
class CapturedRequest extends Error {
  constructor(
    readonly url: string,
    readonly init: RequestInit = {},
  ) {
    super("The request was captured instead of sent.");
  }
}

/** Creating an SDK model builds its Zod schemas, which is too slow to repeat for each step. */
const models = new LRUCache<string, { model: LanguageModelV3; warning: string }>({ max: 64 });

/** Has the AI SDK build a step's request. Nothing is sent. */
export async function buildRequest(
  step: StepRequest,
  context: StepContext,
  baseURL: string,
): Promise<ProviderRequest> {
  const { api, settings, tools, workarounds, reply } = context;
  const id = settings.id.trim();
  const options = {
    toolChoice: toolChoiceOf(step, context),
    temperature: workarounds.has("temperature-refused") ? undefined : settings.temperature,
    maxOutputTokens: settings.maxOutputTokens,
    providerOptions: api.providerOptions?.(context),
  };
  // The SDK looks a forced tool up, and Bedrock's body is completed placeholder by placeholder.
  const needsAll = options.toolChoice?.type === "tool" || api.format === "converse";
  const given = needsAll ? tools.placeholders : tools.samples;
  const call = { ...options, prompt: buildPrompt(step, context), tools: given };
  // Given a key and a URL, the SDK reads neither from the environment. The connection adds the real key.
  const create = (fetch: typeof globalThis.fetch): LanguageModelV3 =>
    api.languageModel(id, { baseURL, apiKey: "unused", fetch });
  const key = stringifyJson([settings.provider, baseURL, id, options, tools.list.length > 0]);
  const cached = models.get(key) ?? {
    model: create((url, init) => Promise.reject(new CapturedRequest(String(url), init))),
    warning: await ignoredSettings(create(emptyResponse), call),
  };
  models.set(key, cached);
  if (cached.warning) reply.noteQuirk("setting-ignored", cached.warning);

  const captured: unknown = await cached.model.doStream(call).then(undefined, (error) => error);
  if (!(captured instanceof CapturedRequest)) throw captured;
  const body: JsonObject = parseJsonOrThrow(unmarkLongNumbers(String(captured.init.body)));
  if (tools.hasSearch) restoreSearchBlocks(body);
  api.completeBody(body, context);
  if (step.repeats && !workarounds.has("cache-refused"))
    api.markCache?.(body, step.repeats, settings);
  const url = api.path ? baseURL + api.path : captured.url;
  return { url, headers: captured.init.headers as Record<string, string>, body };
}

const emptyResponse = async (): Promise<Response> => new Response("");

/** The SDK reports the settings that a model does not support only at the start of a stream. */
async function ignoredSettings(model: LanguageModelV3, call: CallOptions): Promise<string> {
  const { value: first } = await (await model.doStream(call)).stream.getReader().read();
  return (first?.type === "stream-start" ? first.warnings : [])
    .flatMap((warning) =>
      warning.type === "unsupported" && USER_SETTINGS.includes(warning.feature)
        ? (warning.details ?? `This model does not support ${warning.feature}.`)
        : [],
    )
    .join(" ");
}

function toolChoiceOf(
  { toolChoice }: StepRequest,
  { tools, workarounds }: StepContext,
): CallOptions["toolChoice"] {
  if (toolChoice === "none") return { type: "none" };
  if (toolChoice === "auto" || workarounds.has("forced-choice-refused")) return undefined;
  if (toolChoice === "required") return { type: "required" };
  const tool = tools.list.find(({ toolId }) => toolId === toolChoice.toolId);
  if (!tool) throw new Error(`the forced tool ${toolChoice.toolId} is not among the tools sent.`);
  return { type: "tool", toolName: tool.name };
}
