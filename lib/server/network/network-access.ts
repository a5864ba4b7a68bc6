import { LIMITS } from "@/lib/domain/limits";
import { mapAddress, scopeOf } from "@/lib/domain/mcp-servers";
import type { Fetch, NetworkAccess } from "@/lib/domain/network-access";
import { withSecrets } from "@/lib/domain/secret-references";
import type { ServerAddress } from "@/lib/domain/source";
import type { HandlerError } from "@/lib/domain/toolbox";
import { listTools } from "@/lib/mcp/list-tools";
import { createPool } from "@/lib/mcp/pool";
import { maskEchoes, maskStoredSecrets } from "@/lib/trace/share/mask";
import { InputError, messageOf } from "@/lib/utils/errors";
import { networkFailure } from "@/lib/utils/network-failure";
import { outboundFetch } from "./outbound-fetch";
import { type Secret, valuesToHide } from "./secrets";

type Options = {
  secrets: () => Promise<Secret[]>;
  /** How to set a secret that is missing. */
  advice: (name: string) => string;
  commandsAllowed: boolean;
};

const fetch: Fetch = (url, init) => outboundFetch(url, init, LIMITS.resultBytes);

/** Used by the web app and the command line. It starts and contacts nothing until it is asked to. */
export function createNetworkAccess({ secrets, advice, commandsAllowed }: Options): NetworkAccess {
  const pool = createPool(fetch);

  const secretsOf: NetworkAccess["secretsOf"] = async (scope) => {
    const bound = (await secrets()).filter((secret) => secret.scope === scope);
    return (name) => {
      const found = bound.find((secret) => secret.name === name);
      if (found) return found.value;
      throw new InputError(`The secret \`${name}\` is not set for this address. ${advice(name)}`);
    };
  };

  async function sentTo(scopes: string[]): Promise<string[]> {
    return valuesToHide((await secrets()).filter(({ scope }) => scopes.includes(scope)));
  }

  const masker: NetworkAccess["masker"] = async (scopes) => {
    const sent = await sentTo(scopes);
    return (value) => maskEchoes(value, sent);
  };

  async function resolved(address: ServerAddress): Promise<ServerAddress> {
    if ("command" in address && !commandsAllowed) {
      throw new InputError(
        "A team's server runs no commands. Serve this MCP server over HTTP, and add it by its URL.",
      );
    }
    const secretOf = await secretsOf(scopeOf(address));
    return mapAddress(address, (text) => withSecrets(text, secretOf));
  }

  return {
    fetch,
    secretsOf,
    masker,

    async listTools(address) {
      const sent = await sentTo([scopeOf(address)]);
      try {
        return maskStoredSecrets(await listTools(await pool.get(await resolved(address))), sent);
      } catch (error) {
        throw new InputError(maskEchoes(messageOf(error), sent));
      }
    },

    async callTool(address, call, signal, checkAllowed) {
      try {
        const withSecretValues = await resolved(address);
        await checkAllowed?.();
        const connection = await pool.get(withSecretValues);
        // A server can take long to start, and may have been turned off meanwhile.
        await checkAllowed?.();
        return await connection.call(call, signal);
      } catch (error) {
        const { failure = networkFailure(error) } = error as { failure?: HandlerError };
        return { ok: false, error: failure };
      }
    },

    disconnect: (address) => resolved(address).then(pool.drop, () => {}),
    close: pool.close,
  };
}
