import type { ModelSettings, Provider } from "@/lib/domain/model";
import { BUILTIN_MODEL } from "@/lib/domain/new-project";
import type { Target } from "@/lib/schema/targets/target";
import { InputError } from "@/lib/utils/errors";
import { DEFAULT_LOCAL_MODEL, localName } from "./local/catalogue";

export type WireFormat = "chat" | "responses" | "anthropic" | "gemini";
/** The recorder reads the wire formats. Our own models also speak Bedrock's Converse. */
export type ApiFormat = WireFormat | "converse";

type ProviderInfo = {
  label: string;
  /** Left out for the matcher, which sends nothing anywhere. */
  format?: ApiFormat;
  baseUrl?: string;
  /** The usual environment variable for its key. That key is sent only to the origin of `baseUrl`. */
  keyVariable?: string;
  target: Target;
  /** The target when the user turns strict on, where the provider has such a mode. */
  strictTarget?: Target;
  /** How to start it, for a server that runs on the user's own machine. */
  startHint?: string;
  /** For a cloud, whose address names a resource, region or project. Its models are not listed. */
  cloud?: { exampleUrl: string /** What is used when there is no key. */; credentials?: string };
};

const OPENAI = {
  baseUrl: "https://api.openai.com/v1",
  keyVariable: "OPENAI_API_KEY",
  target: "openai",
  strictTarget: "openai-strict",
} as const;

export const PROVIDERS: Record<Provider, ProviderInfo> = {
  builtin: { label: "Built-in matcher (no LLM)", target: "mcp" },
  local: { label: "Local model", format: "chat", target: "openai" },
  openai: {
    ...OPENAI,
    label: "OpenAI",
    format: "responses",
    target: "openai-responses",
    strictTarget: "openai-responses-strict",
  },
  "openai-chat": { ...OPENAI, label: "OpenAI Chat Completions", format: "chat" },
  anthropic: {
    label: "Anthropic",
    format: "anthropic",
    baseUrl: "https://api.anthropic.com/v1",
    keyVariable: "ANTHROPIC_API_KEY",
    target: "anthropic",
    strictTarget: "anthropic-strict",
  },
  google: {
    label: "Google",
    format: "gemini",
    baseUrl: "https://generativelanguage.googleapis.com/v1beta",
    keyVariable: "GOOGLE_GENERATIVE_AI_API_KEY",
    target: "gemini",
  },
  azure: {
    label: "Azure OpenAI",
    format: "responses",
    target: "openai-responses",
    strictTarget: "openai-responses-strict",
    cloud: { exampleUrl: "https://RESOURCE.openai.azure.com" },
  },
  bedrock: {
    label: "Amazon Bedrock",
    format: "converse",
    baseUrl: "https://bedrock-runtime.us-east-1.amazonaws.com",
    target: "openai",
    strictTarget: "anthropic-strict",
    cloud: {
      exampleUrl: "https://bedrock-runtime.REGION.amazonaws.com",
      credentials: "AWS credentials",
    },
  },
  vertex: {
    label: "Google Vertex AI",
    format: "gemini",
    baseUrl: "https://aiplatform.googleapis.com/v1",
    target: "gemini",
    cloud: {
      exampleUrl: "https://aiplatform.googleapis.com/v1/projects/PROJECT/locations/global",
      credentials: "Google Cloud credentials",
    },
  },
  openrouter: {
    label: "OpenRouter",
    format: "chat",
    baseUrl: "https://openrouter.ai/api/v1",
    keyVariable: "OPENROUTER_API_KEY",
    target: "openai",
    strictTarget: "openai-strict",
  },
  ollama: {
    label: "Ollama",
    format: "chat",
    baseUrl: "http://127.0.0.1:11434/v1",
    target: "ollama",
    startHint: "Start it with `ollama serve`.",
  },
  lmstudio: {
    label: "LM Studio",
    format: "chat",
    baseUrl: "http://127.0.0.1:1234/v1",
    target: "openai",
    startHint: "Start its server with `lms server start`.",
  },
  llamacpp: {
    label: "llama.cpp",
    format: "chat",
    baseUrl: "http://127.0.0.1:8080/v1",
    target: "llamacpp",
    startHint: "Start it with `llama-server --jinja -m MODEL`.",
  },
  compatible: {
    label: "OpenAI-compatible",
    format: "chat",
    target: "openai",
    strictTarget: "openai-strict",
  },
};

export function isProvider(name: string): name is Provider {
  return Object.hasOwn(PROVIDERS, name);
}

/** The provider whose API these settings speak. A cloud may speak another's, by model or address. */
export function apiOf({ provider, id, baseUrl }: ModelSettings): Provider {
  if (provider === "vertex" && id.trim().startsWith("claude")) return "anthropic";
  if (provider === "azure" && baseUrl?.includes("/deployments/")) return "openai-chat";
  return provider;
}

export function targetOf(settings: ModelSettings): Target {
  const { target, strictTarget } = PROVIDERS[apiOf(settings)];
  return (settings.strict && strictTarget) || target;
}

/** The base URL that requests go to. A missing scheme is added, and a pasted request path is removed. */
export function endpointOf({ provider, baseUrl }: ModelSettings): string | undefined {
  if (provider === "builtin") return undefined;
  const typed = baseUrl?.trim();
  if (!typed) return PROVIDERS[provider].baseUrl;
  const isLocal = /^(localhost|127\.\d+\.\d+\.\d+|\[::1\])(:|\/|$)/i.test(typed);
  // A single word is more likely a typo than a host, so it gets no scheme and is rejected later.
  const isHost = isLocal || /^[^/]*(\.\w|:\d+(\/|$))/.test(typed);
  const whole =
    typed.includes("://") || !isHost ? typed : `${isLocal ? "http" : "https"}://${typed}`;
  const base = whole.replace(/(\/(chat\/completions|responses|messages))?\/?(?=\?|$)/, "");
  return provider === "azure" ? withAzurePath(base) : base;
}

/** Azure shows a resource's address without a path. Its dated versions of the API have no `/v1`. */
function withAzurePath(url: string): string {
  const path = /api-version=\d/.test(url) ? "/openai" : "/openai/v1";
  return url.replace(
    /^(\w+:\/\/[^/?]+(?:\/api\/projects\/[^/?]+)?)(\/openai)?(?=\?|$)/,
    `$1${path}`,
  );
}

export function exampleUrlOf({ provider }: ModelSettings): string {
  return PROVIDERS[provider].cloud?.exampleUrl ?? "http://127.0.0.1:8000/v1";
}

/** The origin that a key for these settings belongs to. Undefined if they have no valid URL. */
export function originOf(settings: ModelSettings): string | undefined {
  const endpoint = endpointOf(settings);
  if (!endpoint || !/^https?:/i.test(endpoint) || !URL.canParse(endpoint)) return undefined;
  return new URL(endpoint).origin;
}

/** Whether the endpoint is known to refuse a request that has no key. */
export function needsKey(settings: ModelSettings): boolean {
  const origin = originOf(settings);
  return Object.values(PROVIDERS).some(
    ({ keyVariable, baseUrl }) => keyVariable && baseUrl?.startsWith(`${origin}/`),
  );
}

/** Whether calls cost nothing: the user runs the model, or has given a price of 0. */
export function isFree({ provider, price }: ModelSettings): boolean {
  if (price) return price.input === 0 && price.output === 0;
  return provider === "builtin" || provider === "local" || Boolean(PROVIDERS[provider].startHint);
}

export function modelLabel({ provider, id }: ModelSettings): string {
  const { label } = PROVIDERS[provider];
  if (provider === "builtin" || !id) return label;
  return `${provider === "local" ? localName(id) : id} (${label})`;
}

/** Reads `builtin` or `PROVIDER:ID`. The id may itself contain colons, as in `ollama:qwen3:0.6b`. */
export function parseModel(text: string): ModelSettings {
  const [prefix = "", ...rest] = text.trim().split(":");
  const provider = prefix.toLowerCase();
  const id = rest.join(":");
  if (provider === "builtin") return BUILTIN_MODEL;
  if (provider === "local" && !id) return DEFAULT_LOCAL_MODEL;
  if (isProvider(provider) && id) return { provider, id };
  const forms = Object.keys(PROVIDERS).map((name) => (name === "builtin" ? name : `${name}:ID`));
  throw new InputError(`"${text}" is not a model. Use one of: ${forms.join(", ")}.`);
}

/** Whether the provider itself can search tools that are deferred. */
export function hasToolSearch(settings: ModelSettings): boolean {
  const { format } = PROVIDERS[apiOf(settings)];
  return format === "anthropic" || format === "responses";
}
