import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseEnv } from "node:util";
import type { Environment } from "../config";
import { parseUpstream, type Upstreams } from "./upstream";

/**
 * For each provider: its own base URL, and the variables that SDKs read for another. The official
 * SDK's variable is first, and the others belong to LangChain, LlamaIndex and LiteLLM.
 */
const PROVIDER_VARIABLES: { baseUrl?: string; variables: string[] }[] = [
  { baseUrl: "https://api.openai.com/v1", variables: ["OPENAI_BASE_URL", "OPENAI_API_BASE"] },
  {
    baseUrl: "https://api.anthropic.com",
    variables: ["ANTHROPIC_BASE_URL", "ANTHROPIC_API_URL", "ANTHROPIC_API_BASE"],
  },
  { baseUrl: "https://generativelanguage.googleapis.com", variables: ["GOOGLE_GEMINI_BASE_URL"] },
  { variables: ["AZURE_OPENAI_ENDPOINT"] },
];

function readDotEnv(folder: string): Environment {
  try {
    return parseEnv(readFileSync(join(folder, ".env"), "utf8")) as Environment;
  } catch {
    return {};
  }
}

/**
 * Where each base-URL variable points now, or else its provider. A `.env` file counts too: dotenv
 * does not replace a variable that we set, and the agent's key must not go to another provider.
 */
export function upstreamsIn(environment: Environment, folder: string): Upstreams {
  const dotEnv = readDotEnv(folder);
  const given = (name: string): string | undefined =>
    environment[name]?.trim() || dotEnv[name]?.trim();
  const upstreams: Upstreams = new Map();
  for (const { baseUrl, variables } of PROVIDER_VARIABLES) {
    for (const name of variables) {
      const setName = [name, ...variables].find(given) ?? name;
      const url = given(setName) || baseUrl;
      if (url) upstreams.set(name.toLowerCase(), parseUpstream(url, setName));
    }
  }
  return upstreams;
}

/** The agent's whole environment, with each base-URL variable pointing at the session. */
export function agentEnvironment(
  environment: Environment,
  sessionUrl: string,
  upstreams: Upstreams,
): Environment {
  const changed = { ...environment };
  for (const name of upstreams.keys()) changed[name.toUpperCase()] = `${sessionUrl}/${name}`;
  // A company's proxy could not reach the recorder on this machine.
  if (Object.keys(environment).some((name) => /^(http|all)_proxy$/i.test(name))) {
    const skipped = environment.no_proxy ?? environment.NO_PROXY;
    const hosts = skipped === "*" ? skipped : [skipped, "127.0.0.1"].filter(Boolean).join();
    Object.assign(changed, { no_proxy: hosts, NO_PROXY: hosts });
  }
  return changed;
}
