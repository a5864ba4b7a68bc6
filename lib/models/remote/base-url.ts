import { unescape as decode } from "node:querystring";
import { splitLogin } from "@/lib/domain/origins";
import { secretNamesIn, withSecrets } from "@/lib/domain/secret-references";

export type BaseUrl = {
  /** Has no login or query, and its secrets are still `${NAME}`, so it is safe to show in messages. */
  endpoint: string;
  /** Adds the query and the secrets to a URL that was built on `endpoint`. */
  complete: (url: string) => string;
  /** The `Authorization` header for its login. */
  authorization?: string;
  /** The name of a secret that the URL refers to but that is not set. */
  missing?: string;
};

/** The `Authorization` header for the `user:password@` of a URL. */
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
