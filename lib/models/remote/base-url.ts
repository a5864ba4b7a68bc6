import { unescape as decode } from "node:querystring";
import { splitLogin } from "@/lib/domain/origins";
import { secretNamesIn, withSecrets } from "@/lib/domain/secret-references";

export type BaseUrl = {
  /** With no login or query, and its secrets still as `${NAME}`: fit to build on, and to quote. */
  endpoint: string;
  /** A URL that was built on `endpoint`, as it is sent. */
  complete: (url: string) => string;
  /** The `Authorization` header for its login. */
  authorization?: string;
  /** A secret that it names and that is not set. */
  missing?: string;
};

/** The header that a URL's `user:password@` stands for. */
export function basicAuthorization(login: string): string {
  const pair = login.includes(":") ? login : `${login}:`;
  return `Basic ${Buffer.from(decode(pair)).toString("base64")}`;
}

export function readBaseUrl(text: string, secrets = new Map<string, string>()): BaseUrl {
  const fill = (part: string): string => withSecrets(part, (name) => secrets.get(name) ?? "");
  const { url, login } = splitLogin(text);
  const [, endpoint = "", query] = url.match(/^([^?#]*)\??([^#]*)/) ?? [];
  return {
    endpoint,
    complete: (built) => fill(query ? `${built}${built.includes("?") ? "&" : "?"}${query}` : built),
    authorization: login && basicAuthorization(fill(login)),
    missing: secretNamesIn([text]).find((name) => !secrets.has(name)),
  };
}
