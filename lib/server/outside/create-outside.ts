import { LIMITS } from "@/lib/domain/limits";
import type { Fetch, Outside, SecretEntry } from "@/lib/domain/outside";
import { mapAddress, scopeOf, withSecrets } from "@/lib/domain/reach";
import type { ServerAddress } from "@/lib/domain/source";
import type { HandlerError } from "@/lib/domain/toolbox";
import { listTools } from "@/lib/mcp/list-tools";
import { createPool } from "@/lib/mcp/pool";
import { maskSecrets, maskValue } from "@/lib/trace/share/mask";
import { InputError, messageOf } from "@/lib/utils/errors";
import { stringifyJson } from "@/lib/utils/json";
import { networkFailure } from "@/lib/utils/network-failure";
import { outboundFetch } from "./outbound-fetch";

export type Secret = SecretEntry & { value: string };

type Options = {
  secrets: () => Promise<Secret[]>;
  /** How to set a secret that is missing. */
  advice: (name: string) => string;
  commandsAllowed: boolean;
};

const fetch: Fetch = (url, init) => outboundFetch(url, init, LIMITS.resultBytes);

/** The ways in which a server may echo a secret. */
const spellings = ({ value }: Secret): string[] => [
  value,
  encodeURIComponent(value),
  stringifyJson(value).slice(1, -1),
];

/** For the web app and the command line alike. It starts and contacts nothing until asked. */
export function createOutside({ secrets, advice, commandsAllowed }: Options): Outside {
  const pool = createPool(fetch);

  const secretsOf: Outside["secretsOf"] = async (scope) => {
    const bound = (await secrets()).filter((secret) => secret.scope === scope);
    return (name) => {
      const found = bound.find((secret) => secret.name === name);
      if (found) return found.value;
      throw new InputError(`The secret \`${name}\` is not set for this address. ${advice(name)}`);
    };
  };

  const masker: Outside["masker"] = async () => {
    const hidden = [...new Set((await secrets()).flatMap(spellings))];
    const mask = maskSecrets(hidden);
    return (value) => (hidden.length > 0 ? maskValue(value, mask) : value);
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
      const mask = await masker();
      try {
        return mask(await listTools(await pool.get(await resolved(address))));
      } catch (error) {
        throw new InputError(mask(messageOf(error)));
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
