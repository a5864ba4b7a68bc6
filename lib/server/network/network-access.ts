import { LIMITS } from "@/lib/domain/limits";
import { addressText, mapAddress, scopeOf } from "@/lib/domain/mcp-servers";
import { isSignInEntry, signInUrlOf } from "@/lib/domain/mcp-sign-in";
import type { Fetch, NetworkAccess } from "@/lib/domain/network-access";
import { withSecrets } from "@/lib/domain/secret-references";
import type { ServerAddress } from "@/lib/domain/source";
import type { HandlerError } from "@/lib/domain/toolbox";
import type { Credentials } from "@/lib/mcp/http-transport";
import { listTools } from "@/lib/mcp/list-tools";
import { createPool } from "@/lib/mcp/pool";
import { maskEchoes, maskStoredSecrets } from "@/lib/trace/share/mask";
import { InputError, messageOf } from "@/lib/utils/errors";
import { networkFailure } from "@/lib/utils/network-failure";
import { outboundFetch } from "./outbound-fetch";
import { type Secret, valuesToHide } from "./secrets";
import { createSignIns, type SignInStore } from "./sign-ins";

type Options = {
  secrets: () => Promise<Secret[]>;
  /** How to set a secret that is missing. */
  advice: (name: string) => string;
  commandsAllowed: boolean;
  /** Where OAuth tokens are kept, and how to get one. Left out, no server can be signed in to. */
  signIn?: { store: SignInStore; advice: (url: string) => string };
};

const fetch: Fetch = (url, init) => outboundFetch(url, init, LIMITS.resultBytes);

/** Used by the web app and the command line. It starts and contacts nothing until it is asked to. */
export function createNetworkAccess(options: Options): NetworkAccess {
  const { secrets, advice, commandsAllowed, signIn } = options;
  const pool = createPool(fetch);
  const signIns = signIn && createSignIns(signIn.store, fetch);

  const secretsOf: NetworkAccess["secretsOf"] = async (scope) => {
    const bound = (await secrets()).filter(
      (secret) => secret.scope === scope && !isSignInEntry(secret),
    );
    return (name) => {
      const found = bound.find((secret) => secret.name === name);
      if (found) return found.value;
      throw new InputError(`The secret \`${name}\` is not set for this address. ${advice(name)}`);
    };
  };

  /** A token may be renewed during a request, so the tokens are looked up afterwards. */
  async function sentTo(scopes: string[]): Promise<() => string[]> {
    const stored = valuesToHide((await secrets()).filter(({ scope }) => scopes.includes(scope)));
    return () => [...stored, ...(signIns?.tokensSentTo(scopes) ?? [])];
  }

  const masker: NetworkAccess["masker"] = async (scopes) => {
    const sent = await sentTo(scopes);
    return (value) => maskEchoes(value, sent());
  };

  function credentialsOf(address: ServerAddress): Credentials | undefined {
    const url = signInUrlOf(address);
    return url === undefined ? undefined : signIns?.credentialsFor(url);
  }

  function withAdvice(failure: HandlerError, address: ServerAddress): HandlerError {
    if (failure.code !== "SIGN_IN") return failure;
    return { ...failure, message: `${failure.message} ${signIn?.advice(addressText(address))}` };
  }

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
        const connection = await pool.get(await resolved(address), credentialsOf(address));
        return maskStoredSecrets(await listTools(connection), sent());
      } catch (error) {
        const { failure = { message: messageOf(error) } } = error as { failure?: HandlerError };
        const message = maskEchoes(withAdvice(failure, address).message, sent());
        throw Object.assign(new InputError(message), { needsSignIn: failure.code === "SIGN_IN" });
      }
    },

    async callTool(address, call, signal, checkAllowed) {
      try {
        const withSecretValues = await resolved(address);
        await checkAllowed?.();
        const connection = await pool.get(withSecretValues, credentialsOf(address));
        // A server can take long to start, and may have been turned off meanwhile.
        await checkAllowed?.();
        const reply = await connection.call(call, signal);
        return reply.ok ? reply : { ...reply, error: withAdvice(reply.error, address) };
      } catch (error) {
        const { failure = networkFailure(error) } = error as { failure?: HandlerError };
        return { ok: false, error: withAdvice(failure, address) };
      }
    },

    async beginSignIn(address, redirectUrl) {
      const url = signInUrlOf(address);
      if (!url || !signIns) throw new InputError("This server takes no sign-in.");
      const sent = await sentTo([scopeOf(address)]);
      return signIns
        .begin(url, redirectUrl, addressText(await resolved(address)))
        .catch((error) => Promise.reject(new InputError(maskEchoes(messageOf(error), sent()))));
    },

    async finishSignIn(query) {
      if (!signIns) throw new InputError("No sign-in was begun here.");
      return signIns.finish(query);
    },

    disconnect: (address) => resolved(address).then(pool.drop, () => {}),
    close: pool.close,
  };
}
