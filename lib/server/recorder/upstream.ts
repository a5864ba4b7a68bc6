import type { ModelSettings, Provider } from "@/lib/domain/model";
import { isProvider, PROVIDERS, type WireFormat } from "@/lib/models/providers";
import { requireOrigin } from "../config";

/** The base URLs that a session forwards to, by the path segment that follows its token. */
export type Upstreams = Map<string, URL>;

/** The request's path says which API it speaks, and for Gemini also the model and whether it streams. */
export type Endpoint = { format: WireFormat; model: ModelSettings; streamed: boolean };

const MODEL_PATHS: { path: RegExp; format: WireFormat; provider: Provider }[] = [
  { path: /\/chat\/completions\/?$/, format: "chat", provider: "compatible" },
  { path: /\/responses\/?$/, format: "responses", provider: "openai" },
  { path: /(?<!\/threads\/[^/]+)\/messages\/?$/, format: "anthropic", provider: "anthropic" },
  {
    path: /\/(?:models|tunedModels)\/([^/]+?)(?::|%3A)(stream)?GenerateContent$/i,
    format: "gemini",
    provider: "google",
  },
];

/** Gemini's Interactions, OpenAI's Assistants, and Anthropic's models on Vertex AI and Bedrock. */
const UNREAD_MODEL_PATH =
  /(?:\/interactions|\/threads(?:\/[^/]+)?\/runs|:(?:stream)?rawPredict|\/model\/[^/]+\/(?:converse|invoke)[\w-]*)$/i;

/** Whether the path is of an API in which a model can call tools, and which the recorder does not read. */
export const isUnreadModelPath = ({ pathname }: URL): boolean => UNREAD_MODEL_PATH.test(pathname);

/** `what` names the setting in the error. */
export function parseUpstream(url: string, what: string): URL {
  requireOrigin(url, what);
  return new URL(url);
}

/**
 * The provider's URL for the part of a request's address that follows the base URL.
 * Undefined if dot segments would lead out of the base URL.
 */
export function upstreamUrl(base: URL, rest: string): URL | undefined {
  const basePath = base.pathname.replace(/\/+$/, "");
  // Anthropic's SDK adds `/v1/messages` to the base URL, and the AI SDK adds only `/messages`.
  const lacksVersion = base.href === "https://api.anthropic.com/" && !rest.startsWith("/v1/");
  const url = new URL(`${base.origin}${basePath}${lacksVersion ? "/v1" : ""}${rest}`);
  if (base.search) url.search = [base.search, url.search.slice(1)].filter(Boolean).join("&");
  return restAfter(base, url) === undefined ? undefined : url;
}

/** The part of a URL that follows the base URL. Undefined if it is not under that URL. */
export function restAfter(base: URL, url: URL): string | undefined {
  const basePath = base.pathname.replace(/\/+$/, "");
  const isUnder = url.origin === base.origin && `${url.pathname}/`.startsWith(`${basePath}/`);
  return isUnder ? url.pathname.slice(basePath.length) + url.search : undefined;
}

/** Undefined for a path that does not ask a model for a reply. */
export function endpointAt({ origin, pathname }: URL): Endpoint | undefined {
  for (const { path, format, provider } of MODEL_PATHS) {
    const match = path.exec(pathname);
    if (!match) continue;
    const [, id = "", stream] = match;
    const baseUrl = origin + pathname.slice(0, match.index);
    const known = Object.keys(PROVIDERS)
      .filter(isProvider)
      .find((name) => PROVIDERS[name].baseUrl === baseUrl && PROVIDERS[name].format === format);
    const model = known ? { provider: known, id } : { provider, id, baseUrl };
    return { format, model, streamed: stream !== undefined };
  }
  return undefined;
}
