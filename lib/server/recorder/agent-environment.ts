import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseEnv } from "node:util";
import { AGENT_PROVIDERS } from "@/lib/domain/agent-providers";
import type { Environment } from "../config";
import { parseUpstream, type Upstreams } from "./upstream";

/** Azure has no default address, so its variable is changed only if it is set. */
const AZURE = { baseUrl: "", variables: ["AZURE_OPENAI_ENDPOINT"] };
/** In the order in which Next.js, Vite and Bun prefer them. */
const DOT_ENV_FILES = [".env.development.local", ".env.local", ".env.development", ".env"];

type AgentRedirect = {
  upstreams: Upstreams;
  /** The agent's whole environment, with each base-URL variable pointing at the session. */
  environmentFor: (sessionUrl: string) => Environment;
};

function readDotEnv(path: string): Environment {
  try {
    return parseEnv(readFileSync(path, "utf8")) as Environment;
  } catch {
    return {};
  }
}

/** A company's proxy could not reach the recorder on this machine. */
function proxyExceptions(environment: Environment): Environment {
  if (!Object.keys(environment).some((name) => /^(http|all)_proxy$/i.test(name))) return {};
  const skipped = environment.no_proxy ?? environment.NO_PROXY;
  const hosts = skipped === "*" ? skipped : [skipped, "127.0.0.1"].filter(Boolean).join();
  return { no_proxy: hosts, NO_PROXY: hosts };
}

/**
 * Each base-URL variable forwards to where it points now, or else to its provider. `.env` files count too:
 * dotenv does not replace a variable that we set, and the agent's key must not go to another provider.
 */
export function redirectAgent(environment: Environment, folder: string): AgentRedirect {
  const layers = [environment, ...DOT_ENV_FILES.map((file) => readDotEnv(join(folder, file)))];
  const given = (name: string): string | undefined =>
    layers.map((layer) => layer[name]?.trim()).find(Boolean);
  const upstreams: Upstreams = new Map();
  const paths = new Map<string, string>();
  for (const { baseUrl, variables } of [...AGENT_PROVIDERS, AZURE]) {
    for (const name of variables) {
      const setName = [name, ...variables].find(given) ?? name;
      const written = given(setName) || baseUrl;
      if (!written) continue;
      // The variable keeps its path, since clients look at how it ends before they add `/v1` or a slash.
      const url = parseUpstream(written, setName);
      const path = url.pathname === "/" && !written.endsWith("/") ? "" : url.pathname;
      url.pathname = "/";
      upstreams.set(name.toLowerCase(), url);
      paths.set(name, `/${name.toLowerCase()}${path}`);
    }
  }
  return {
    upstreams,
    environmentFor: (sessionUrl) => ({
      ...environment,
      ...Object.fromEntries([...paths].map(([name, path]) => [name, sessionUrl + path])),
      ...proxyExceptions(environment),
    }),
  };
}
