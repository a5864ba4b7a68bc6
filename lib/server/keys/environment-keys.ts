import { type ModelSettings, Provider } from "@/lib/domain/model";
import { originOf, PROVIDERS } from "@/lib/models/providers";
import type { Credentials } from "@/lib/models/remote/connection";
import type { Environment } from "../config";
import { cloudSigner } from "./cloud-credentials";
import { environmentAddress, firstSet } from "./environment-addresses";

export type BoundKey = { origin: string; key: string; variable?: string };

/** A model's credentials, and its address if the settings leave that to the environment. */
export type ModelAccess = Credentials & { baseUrl?: string };

/** Beside each provider's `keyVariable`, those that its own SDK reads, in its order of preference. */
const MORE_VARIABLES: Partial<Record<Provider, string[]>> = {
  anthropic: ["ANTHROPIC_AUTH_TOKEN"],
  google: ["GOOGLE_API_KEY", "GEMINI_API_KEY"],
  azure: ["AZURE_OPENAI_API_KEY", "AZURE_API_KEY", "AZURE_OPENAI_AD_TOKEN"],
  bedrock: ["AWS_BEARER_TOKEN_BEDROCK"],
  vertex: ["GOOGLE_VERTEX_API_KEY"],
};
const OPENAI_HEADERS = {
  "openai-organization": "OPENAI_ORG_ID",
  "openai-project": "OPENAI_PROJECT_ID",
};

export function keyVariablesOf(provider: Provider): string[] {
  return [PROVIDERS[provider].keyVariable ?? [], MORE_VARIABLES[provider] ?? []].flat();
}

/** Where the provider's own SDK would send its key in this environment. */
function usualOrigin(provider: Provider, environment: Environment): string | undefined {
  return originOf({ provider, id: "", baseUrl: environmentAddress(provider, environment) });
}

/** Each provider's key, bound to that origin. */
export function environmentKeys(environment: Environment): BoundKey[] {
  return Provider.options.flatMap((provider) => {
    const variable = keyVariablesOf(provider).find((name) => firstSet(environment, name));
    const key = variable && firstSet(environment, variable);
    const origin = key && usualOrigin(provider, environment);
    return origin ? [{ origin, key, variable }] : [];
  });
}

/** `keys` are tried in order. Without one for its origin, a cloud's model gets that cloud's credentials. */
export function accessFor(
  given: ModelSettings,
  environment: Environment,
  keys: BoundKey[],
): ModelAccess {
  const { provider } = given;
  const baseUrl = given.baseUrl?.trim() ? undefined : environmentAddress(provider, environment);
  const origin = originOf({ ...given, baseUrl: baseUrl ?? given.baseUrl });
  const bound = keys.filter((each) => each.origin === origin);
  // One gateway may serve several providers, each with a key of its own.
  const found =
    bound.find(({ variable }) => !variable || keyVariablesOf(provider).includes(variable)) ??
    bound[0];
  const headers = Object.entries(OPENAI_HEADERS).flatMap(([header, name]) => {
    const value = found?.variable === "OPENAI_API_KEY" && firstSet(environment, name);
    return value ? [[header, value]] : [];
  });
  return {
    baseUrl,
    apiKey: found?.key,
    isToken: found?.variable?.endsWith("_TOKEN"),
    headers: Object.fromEntries(headers),
    sign: cloudSigner(provider, origin, usualOrigin(provider, environment), environment),
  };
}
