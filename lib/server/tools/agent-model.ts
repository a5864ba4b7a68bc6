import type { Json, JsonObject } from "@/lib/domain/json";
import type { ModelSettings } from "@/lib/domain/model";
import { apiOf, endpointOf, needsKey, PROVIDERS } from "@/lib/models/providers";
import { readBaseUrl } from "@/lib/models/remote/base-url";
import {
  bedrockReasoning,
  chatReasoning,
  claudeThinking,
  geminiThinking,
  refusesToolsWhileReasoning,
} from "@/lib/models/requests/reasoning";
import type { AgentModel } from "@/lib/sources/export/agent-plan";
import { parseJsonOrThrow, stringifyJson } from "@/lib/utils/json";

/** Drops the options that are not set. */
const written = (options: object): JsonObject => parseJsonOrThrow(stringifyJson(options as Json));

type Options = Pick<AgentModel, "providerOptions" | "bodyFields">;

function responsesOptions(name: string, { reasoning: effort }: ModelSettings): Options {
  if (!effort) return {};
  return {
    providerOptions: { [name]: { reasoningEffort: effort, forceReasoning: true } },
    bodyFields: { reasoning: { effort } },
  };
}

function chatOptions(settings: ModelSettings): Options {
  const reasoningEffort = refusesToolsWhileReasoning(settings) ? "none" : settings.reasoning;
  if (!reasoningEffort) return {};
  const bodyFields = written(chatReasoning(settings.provider, reasoningEffort));
  const isOwn = settings.provider === "openai-chat";
  return {
    bodyFields,
    providerOptions: isOwn ? { openai: { reasoningEffort } } : { server: bodyFields },
  };
}

function geminiOptions(settings: ModelSettings): Options {
  const google = { thinkingConfig: geminiThinking(settings) };
  return settings.reasoning ? { providerOptions: written({ google }) } : {};
}

/** Every resource also serves the `/openai/v1` API, which each SDK can reach with no `api-version`. */
function azureModel(settings: ModelSettings, endpoint: string): AgentModel {
  const [, resource = endpoint, deployment] =
    endpoint.match(/^(.*\/openai)(?:\/deployments\/([^/]+)|\/v1)?$/) ?? [];
  return {
    api: "azure",
    id: deployment ?? settings.id,
    baseUrl: resource.endsWith("/openai") ? `${resource}/v1` : resource,
    keyVariable: "AZURE_OPENAI_API_KEY",
    ...responsesOptions("azure", settings),
  };
}

function bedrockModel(settings: ModelSettings, endpoint: string): AgentModel {
  const region = endpoint.match(/^https:\/\/bedrock-runtime\.([\w-]+)\.amazonaws\.com$/)?.[1];
  return {
    api: "bedrock",
    id: settings.id,
    keyVariable: "AWS_BEARER_TOKEN_BEDROCK",
    // With neither, the SDK reads AWS_REGION.
    place: settings.baseUrl ? (region ? { region } : { baseURL: endpoint }) : {},
    providerOptions: written({ bedrock: bedrockReasoning(settings) }),
  };
}

function vertexModel(settings: ModelSettings, endpoint: string): AgentModel {
  const [, project, location] = endpoint.match(/\/projects\/([^/]+)\/locations\/([^/]+)/) ?? [];
  const isClaude = apiOf(settings) === "anthropic";
  return {
    api: isClaude ? "vertex-anthropic" : "vertex",
    id: settings.id,
    keyVariable: "GOOGLE_APPLICATION_CREDENTIALS",
    // With neither, the SDK reads GOOGLE_VERTEX_PROJECT and GOOGLE_VERTEX_LOCATION.
    place: written({ project, location }),
    ...(isClaude
      ? { providerOptions: written({ anthropic: claudeThinking(settings) }) }
      : geminiOptions(settings)),
  };
}

/** How an exported agent reaches the project's model. Undefined for those that only Whetstone can run. */
export function agentModel(settings: ModelSettings): AgentModel | undefined {
  const { provider, id } = settings;
  if (provider === "builtin" || provider === "local") return undefined;
  const { endpoint } = readBaseUrl(endpointOf(settings) ?? "");
  if (provider === "azure") return azureModel(settings, endpoint);
  if (provider === "bedrock") return bedrockModel(settings, endpoint);
  if (provider === "vertex") return vertexModel(settings, endpoint);

  const usual = PROVIDERS[provider];
  const isUsual = endpoint === usual.baseUrl;
  const sdkKnowsIt = isUsual && needsKey(settings) && provider !== "openrouter";
  const model = {
    id,
    baseUrl: (!sdkKnowsIt && endpoint) || undefined,
    // A provider's usual key is never sent to another address.
    keyVariable: (isUsual && usual.keyVariable) || "API_KEY",
  };
  if (provider === "openai")
    return { ...model, api: provider, ...responsesOptions(provider, settings) };
  if (provider === "google") return { ...model, api: provider, ...geminiOptions(settings) };
  if (provider === "anthropic") {
    const anthropic = { ...claudeThinking(settings), cacheControl: { type: "ephemeral" } };
    return { ...model, api: provider, providerOptions: written({ anthropic }) };
  }
  const api = provider === "openai-chat" ? provider : "compatible";
  return { ...model, api, ...chatOptions(settings) };
}
