import { isSignInEntry, resourceOf, signInEntry } from "@/lib/domain/mcp-sign-in";
import type { Fetch, SecretEntry } from "@/lib/domain/network-access";
import type { Credentials } from "@/lib/mcp/http-transport";
import type { OAuthSession } from "@/lib/mcp/oauth";
import { getOrInsert } from "@/lib/utils/collections";
import { InputError, messageOf, rootCause } from "@/lib/utils/errors";
import { parseJsonOrThrow, stringifyJson } from "@/lib/utils/json";
import type { SecretStore } from "./secrets";

/** How long the user has to come back from the sign-in page. */
export const SIGN_IN_MS = 10 * 60_000;
const MAX_CAUSE_LENGTH = 300;

export type SignInStore = Pick<SecretStore, "all" | "set" | "remove">;

/** `url` is as the project has it, with any secret in it still a name. */
type Stored = { url: string; session: OAuthSession; expiresAt?: number };

/** OAuth sign-ins to MCP servers. Each is a secret that is bound to its server's origin. */
export type SignIns = {
  /** Gives the page on which the user signs in. `serverUrl` is `url` with its secrets filled in. */
  begin: (url: string, redirectUrl: string, serverUrl?: string) => Promise<string>;
  /** Takes the query that the browser came back with, and gives the server's URL. */
  finish: (query: Record<string, string | undefined>) => Promise<string>;
  credentialsFor: (url: string) => Credentials;
  /** Every token that this process has sent to these origins, to hide if one is echoed. */
  tokensSentTo: (origins: string[]) => string[];
};

const loadOAuth = (): Promise<typeof import("@/lib/mcp/oauth")> => import("@/lib/mcp/oauth");

const causeOf = (error: unknown): string =>
  messageOf(rootCause(error)).replace(/\s+/g, " ").slice(0, MAX_CAUSE_LENGTH).replace(/\.?$/, ".");

export function createSignIns(store: SignInStore, fetch: Fetch): SignIns {
  const sent = new Map<string, Set<string>>();
  /** A refresh token may work only once, so calls that fail together share one refresh. */
  const refreshing = new Map<string, Promise<boolean>>();

  const save = (entry: SecretEntry, stored: Stored): Promise<void> =>
    store.set({ ...entry, value: stringifyJson(stored) });

  /** What the user typed over a sign-in in Settings counts as none. */
  function parsed(value: string): Stored | undefined {
    return value.startsWith('{"url":') ? parseJsonOrThrow<Stored>(value) : undefined;
  }

  async function read(url: string): Promise<OAuthSession | undefined> {
    const { name, scope } = signInEntry(url);
    const secret = (await store.all()).find((one) => one.name === name && one.scope === scope);
    const stored = secret && parsed(secret.value);
    // Two paths can give one name, and a token is for one of them.
    return stored && resourceOf(stored.url) === resourceOf(url) ? stored.session : undefined;
  }

  async function refresh(url: string, refused: string | undefined): Promise<boolean> {
    const isReplaced = (now?: OAuthSession): boolean =>
      now !== undefined && now.tokens?.access_token !== refused;
    const old = await read(url);
    if (!old || isReplaced(old)) return isReplaced(old);
    const session = await (await loadOAuth()).refreshSignIn(old, fetch).catch(() => undefined);
    // Meanwhile another process may have refreshed it, or the user may have signed out.
    const now = await read(url);
    if (!session || !now) return isReplaced(now);
    await save(signInEntry(url), { url, session });
    return true;
  }

  return {
    async begin(url, redirectUrl, serverUrl = url) {
      const { beginSignIn } = await loadOAuth();
      const { session, page } = await beginSignIn(serverUrl, redirectUrl, fetch).catch((error) => {
        throw new InputError(
          `OAuth sign-in could not begin: ${causeOf(error)} If the server takes a token, give it in an Authorization header.`,
        );
      });
      await save(signInEntry(url, "begun"), { url, session, expiresAt: Date.now() + SIGN_IN_MS });
      return page;
    },

    async finish({ state, code, iss, error, error_description: description }) {
      const begun = (await store.all())
        .flatMap((secret) => (isSignInEntry(secret, "begun") && parsed(secret.value)) || [])
        .find(({ session }) => state && session.state === state);
      if (begun) await store.remove(signInEntry(begun.url, "begun"));
      if (!begun || (begun.expiresAt ?? 0) < Date.now()) {
        throw new InputError("This sign-in has expired, or was not begun here. Begin it again.");
      }
      if (!code) {
        throw new InputError(
          `The sign-in was refused: ${causeOf(description ?? error ?? "no code")}`,
        );
      }
      const { finishSignIn } = await loadOAuth();
      const session = await finishSignIn(begun.session, { code, iss }, fetch).catch((cause) => {
        throw new InputError(`The sign-in did not finish: ${causeOf(cause)}`);
      });
      await save(signInEntry(begun.url), { url: begun.url, session });
      return begun.url;
    },

    credentialsFor: (url) => ({
      async token() {
        const token = (await read(url))?.tokens?.access_token;
        if (token) getOrInsert(sent, signInEntry(url).scope, () => new Set()).add(token);
        return token;
      },
      renew(refused) {
        const key = resourceOf(url);
        return getOrInsert(refreshing, key, () =>
          refresh(url, refused).finally(() => refreshing.delete(key)),
        );
      },
    }),

    tokensSentTo: (origins) => origins.flatMap((origin) => [...(sent.get(origin) ?? [])]),
  };
}
