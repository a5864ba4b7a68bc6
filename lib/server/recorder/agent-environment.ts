import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseEnv } from "node:util";
import { AGENT_PROVIDERS } from "@/lib/domain/agent-providers";
import type { Environment } from "../config";
import { parseUpstream, type Upstreams } from "./upstream";

/** Azure has no default address, so its variable is changed only if it is set. */
const AZURE = { baseUrl: "", variables: ["AZURE_OPENAI_ENDPOINT"] };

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
  for (const { baseUrl, variables } of [...AGENT_PROVIDERS, AZURE]) {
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
