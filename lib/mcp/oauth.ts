import { randomBytes } from "node:crypto";
import {
  type AuthOptions,
  auth,
  extractWWWAuthenticateParams,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
  type StoredOAuthClientInformation,
  type StoredOAuthTokens,
} from "@modelcontextprotocol/client";
import { LIMITS } from "@/lib/domain/limits";
import type { Fetch } from "@/lib/domain/network-access";
import { stringifyJson } from "@/lib/utils/json";

/** All that the official client needs to go on with one server's sign-in, in any process. */
export type OAuthSession = {
  serverUrl: string;
  redirectUrl: string;
  /** Comes back with the browser, and shows that we began the sign-in. */
  state?: string;
  verifier?: string;
  discovery?: OAuthDiscoveryState;
  client?: StoredOAuthClientInformation;
  tokens?: StoredOAuthTokens;
};

/** Our `fetch` takes form fields only as text, and the client sets no time limit. */
function forClient(fetch: Fetch): NonNullable<AuthOptions["fetchFn"]> {
  return (url, { body, signal, ...init } = {}) =>
    fetch(String(url), {
      ...init,
      body: body ? String(body) : undefined,
      signal: signal ?? AbortSignal.timeout(LIMITS.mcpAnswerMs),
    });
}

/** Takes the official client's next step. It ends with new tokens, or with a page for the user to visit. */
async function advance(
  before: OAuthSession,
  fetch: Fetch,
  options: Partial<AuthOptions> = {},
): Promise<{ session: OAuthSession; page?: URL }> {
  const session = { ...before };
  const save = (fields: Partial<OAuthSession>): void => void Object.assign(session, fields);
  let page: URL | undefined;
  const provider: OAuthClientProvider = {
    redirectUrl: session.redirectUrl,
    clientMetadata: {
      client_name: "Whetstone",
      redirect_uris: [session.redirectUrl],
      grant_types: ["authorization_code", "refresh_token"],
      response_types: ["code"],
      token_endpoint_auth_method: "none",
    },
    sdkLogger: {},
    state: () => session.state ?? "",
    clientInformation: () => session.client,
    saveClientInformation: (client) => save({ client }),
    tokens: () => session.tokens,
    saveTokens: (tokens) => save({ tokens }),
    codeVerifier: () => session.verifier ?? "",
    saveCodeVerifier: (verifier) => save({ verifier }),
    discoveryState: () => session.discovery,
    saveDiscoveryState: (discovery) => save({ discovery }),
    redirectToAuthorization(url) {
      page = url;
    },
  };
  await auth(provider, { serverUrl: session.serverUrl, fetchFn: forClient(fetch), ...options });
  return { session, page };
}

/** Finds the server's authorization server, registers with it, and gives the page on which the user signs in. */
export async function beginSignIn(
  serverUrl: string,
  redirectUrl: string,
  fetch: Fetch,
): Promise<{ session: OAuthSession; page: string }> {
  // The refusal of a request without a token says where to sign in, and with which scopes.
  const refusal = await forClient(fetch)(serverUrl, {
    method: "POST",
    headers: { "content-type": "application/json", accept: "application/json, text/event-stream" },
    body: stringifyJson({ jsonrpc: "2.0", id: 0, method: "ping" }),
  });
  await refusal.body?.cancel();
  const { resourceMetadataUrl, scope } = extractWWWAuthenticateParams(refusal);
  const state = randomBytes(24).toString("base64url");
  const { session, page } = await advance({ serverUrl, redirectUrl, state }, fetch, {
    resourceMetadataUrl,
    scope,
  });
  // The server chose this address, and it becomes a link.
  if (!page || !/^https?:$/.test(page.protocol))
    throw new Error("Its sign-in page is no web page.");
  return { session, page: page.href };
}

/** Exchanges the code that the browser came back with. */
export async function finishSignIn(
  begun: OAuthSession,
  answer: { code: string; iss?: string },
  fetch: Fetch,
): Promise<OAuthSession> {
  const { session } = await advance(begun, fetch, {
    authorizationCode: answer.code,
    iss: answer.iss,
  });
  return { ...session, state: undefined, verifier: undefined };
}

/** The session with new tokens, or undefined if the user must sign in again. */
export async function refreshSignIn(
  old: OAuthSession,
  fetch: Fetch,
): Promise<OAuthSession | undefined> {
  if (!old.tokens?.refresh_token) return undefined;
  const { session, page } = await advance(old, fetch);
  return page ? undefined : session;
}
