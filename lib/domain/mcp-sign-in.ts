import type { SecretEntry } from "./network-access";
import { originIn } from "./origins";
import type { ServerAddress } from "./source";

/** Where an authorization server sends the browser back to, in the web app and on the command line. */
export const SIGN_IN_CALLBACK = "/oauth/callback";

const PREFIXES = { done: "OAUTH_SIGN_IN", begun: "OAUTH_BEGUN" };
const MAX_NAME_LENGTH = 200;

/** A server's URL without its query, which is what OAuth gives a token for. */
export const resourceOf = (url: string): string => url.replace(/\/?([?#].*)?$/, "");

/** The secret that holds a server's tokens, or what a sign-in needs until the browser comes back. */
export function signInEntry(url: string, stage: keyof typeof PREFIXES = "done"): SecretEntry {
  const path = resourceOf(url).replace(/^[^/]*\/\/[^/]*/, "");
  const name = PREFIXES[stage] + path.replace(/\W+/g, "_").toUpperCase();
  return { scope: originIn(url) ?? "", name: name.slice(0, MAX_NAME_LENGTH) };
}

export function isSignInEntry({ name }: SecretEntry, stage?: keyof typeof PREFIXES): boolean {
  const prefixes = stage ? [PREFIXES[stage]] : Object.values(PREFIXES);
  return prefixes.some((prefix) => name.startsWith(prefix));
}

/** The URL to sign in to. A server that is given its own `Authorization` header has none. */
export function signInUrlOf(address: ServerAddress): string | undefined {
  if (!("url" in address)) return undefined;
  const hasOwn = Object.keys(address.headers).some((name) => /^authorization$/i.test(name));
  return hasOwn ? undefined : address.url;
}
