import type { Provider } from "@/lib/domain/model";
import type { Environment } from "../config";

/** The first of these variables that is set. */
export function firstSet(environment: Environment, ...names: string[]): string | undefined {
  return names.map((name) => environment[name]?.trim()).find(Boolean);
}

export const awsRegionOf = (environment: Environment): string | undefined =>
  firstSet(environment, "AWS_REGION", "AWS_DEFAULT_REGION");

/** The official SDKs add the API's version to their variable, and the AI SDK expects it there. */
function withVersion(url: string | undefined, version: string): string | undefined {
  const base = url?.replace(/\/+$/, "");
  return base && !/\/v\d\w*$/.test(base) ? `${base}/${version}` : base;
}

/** `OLLAMA_HOST` is also where the server listens, so it may be a bare host or all interfaces. */
function ollamaAddress(host: string | undefined): string | undefined {
  if (!host || host.includes("://"))
    return withVersion(host?.replace("0.0.0.0", "127.0.0.1"), "v1");
  const named = host.replace(/^(0\.0\.0\.0|\[::\]|(?=:\d))/, "127.0.0.1");
  return withVersion(`http://${/:\d+\/?$/.test(named) ? named : `${named}:11434`}`, "v1");
}

function vertexAddress(environment: Environment): string | undefined {
  const host = firstSet(environment, "GOOGLE_VERTEX_BASE_URL");
  const project = firstSet(environment, "GOOGLE_VERTEX_PROJECT", "GOOGLE_CLOUD_PROJECT");
  if (!project) return withVersion(host, "v1");
  const location =
    firstSet(environment, "GOOGLE_VERTEX_LOCATION", "GOOGLE_CLOUD_LOCATION") ?? "global";
  const regional = /^(us|eu)$/.test(location)
    ? `aiplatform.${location}.rep`
    : `${location}-aiplatform`;
  const usual = `https://${location === "global" ? "aiplatform" : regional}.googleapis.com`;
  return `${withVersion(host ?? usual, "v1")}/projects/${project}/locations/${location}`;
}

/** The base URL that the variables of the provider's own SDK, or of the AI SDK, give it. */
export function environmentAddress(
  provider: Provider,
  environment: Environment,
): string | undefined {
  const set = (...names: string[]): string | undefined => firstSet(environment, ...names);
  switch (provider) {
    case "openai":
    case "openai-chat":
      return set("OPENAI_BASE_URL");
    case "anthropic":
      return withVersion(set("ANTHROPIC_BASE_URL"), "v1");
    case "google":
      return withVersion(set("GOOGLE_GEMINI_BASE_URL"), "v1beta");
    case "ollama":
      return ollamaAddress(set("OLLAMA_HOST"));
    case "azure": {
      const resource = set("AZURE_RESOURCE_NAME");
      return set("AZURE_OPENAI_ENDPOINT") ?? (resource && `https://${resource}.openai.azure.com`);
    }
    case "bedrock": {
      const region = awsRegionOf(environment);
      const regional = region && `https://bedrock-runtime.${region}.amazonaws.com`;
      return set("AWS_ENDPOINT_URL_BEDROCK_RUNTIME") ?? regional;
    }
    case "vertex":
      return vertexAddress(environment);
    default:
      return undefined;
  }
}
