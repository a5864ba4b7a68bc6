import { unescape as decode } from "node:querystring";
import { scopeOf } from "@/lib/domain/mcp-servers";
import type { ModelSettings } from "@/lib/domain/model";
import { originIn, splitLogin } from "@/lib/domain/origins";
import { secretNamesIn } from "@/lib/domain/secret-references";
import { inArguments, inSetting, inText, inUrl, type Take } from "@/lib/domain/secrets/credentials";
import { isSecretValue, kindOfName } from "@/lib/domain/secrets/names";
import type { ServerAddress } from "@/lib/domain/source";
import type { HttpHandler } from "@/lib/domain/tool";
import { endpointOf, originOf } from "@/lib/models/providers";
import { basicAuthorization } from "@/lib/models/remote/base-url";
import { mapText } from "@/lib/trace/share/mask";
import { mapValues } from "@/lib/utils/collections";
import type { Secret } from "./secrets";

/** Collects secrets, and gives each a name that is not in `taken`. */
function createSecretCollector(
  prefix: string,
  taken: string[],
): { take: Take; boundTo: (scope: string) => Secret[] } {
  const found = new Map<string, string>();
  function take(value: string, hint: string): string {
    const base = `${prefix}_${hint}`
      .toUpperCase()
      .replace(/[^A-Z0-9]+/g, "_")
      .replace(/^_|_$/g, "");
    let name = base;
    for (let count = 2; found.has(name) || taken.includes(name); count++) name = `${base}_${count}`;
    found.set(name, value);
    return `\${${name}}`;
  }
  return { take, boundTo: (scope) => [...found].map(([name, value]) => ({ scope, name, value })) };
}

function inSettings(settings: Record<string, string>, take: Take): Record<string, string> {
  return mapValues(settings, (text, name) => inSetting(name, text, take));
}

/** A login in a URL is sent as an Authorization header, so it is stored as one. */
function withLoginAsHeader<Request extends Pick<HttpHandler, "url" | "headers">>(
  request: Request,
): Request {
  const { url, login } = splitLogin(request.url);
  if (!login) return request;
  return {
    ...request,
    url,
    headers: { Authorization: basicAuthorization(login), ...request.headers },
  };
}

/** Replaces the secrets in a server's address with `${NAME}`, avoiding the names in `taken`. */
export function moveServerSecrets(
  given: ServerAddress,
  serverName: string,
  taken: string[],
): { address: ServerAddress; secrets: Secret[] } {
  const prefix = "url" in given ? serverName : "";
  const { take, boundTo } = createSecretCollector(prefix, [...taken, ...secretNamesIn(given)]);
  function moved(): ServerAddress {
    if ("url" in given) {
      const { url, headers } = withLoginAsHeader(given);
      return { url: inUrl(url, take), headers: inSettings(headers, take) };
    }
    const [command, args] = [inText(given.command, take), inArguments(given.args, take)];
    return { ...given, command, args, env: inSettings(given.env, take) };
  }
  const address = moved();
  return { address, secrets: boundTo(scopeOf(address)) };
}

/** Replaces the secrets that were typed into an HTTP handler with `${NAME}`. */
export function moveHandlerSecrets(
  given: HttpHandler,
  taken: string[],
): { handler: HttpHandler; secrets: Secret[] } {
  const { take, boundTo } = createSecretCollector("", [...taken, ...secretNamesIn(given)]);
  const { url, headers } = withLoginAsHeader(given);
  const scope = originIn(url);
  if (!scope) return { handler: given, secrets: [] };
  const inField = (text: string, name: string): string => {
    const kind = kindOfName(name);
    return kind && isSecretValue(kind, text) ? inSetting(name, text, take) : inText(text, take);
  };
  const handler = {
    ...given,
    // Stored decoded, because the handler percent-encodes a secret when it fills it in.
    url: inUrl(url, (value, hint) => take(decode(value), hint), { hasIds: true }),
    headers: inSettings(headers, take),
    ...(given.body !== undefined && { body: mapText(given.body, inField) }),
  };
  return { handler, secrets: boundTo(scope) };
}

/** Replaces the login and the tokens in a model's base URL with `${NAME}`. */
export function moveModelSecrets(
  given: ModelSettings,
  taken: string[],
): { model: ModelSettings; secrets: Secret[] } {
  const { take, boundTo } = createSecretCollector("model", [
    ...taken,
    ...secretNamesIn([given.baseUrl]),
  ]);
  const scope = originOf(given);
  if (!given.baseUrl || !scope) {
    // The URL may be invalid only because its password contains a slash, ? or #.
    const baseUrl = given.baseUrl?.replace(/(?<=:\/\/).*(?=@)/, (login) =>
      login.replace(/[/?#\\]/g, encodeURIComponent),
    );
    return baseUrl === given.baseUrl
      ? { model: given, secrets: [] }
      : moveModelSecrets({ ...given, baseUrl }, taken);
  }
  const { url, login } = splitLogin(endpointOf(given) ?? "");
  const named = login && (/^\$\{\w+\}$/.test(login) ? login : take(login, "login"));
  const baseUrl = inUrl(url, take).replace("://", () => (named ? `://${named}@` : "://"));
  const secrets = boundTo(scope);
  return { model: secrets.length > 0 ? { ...given, baseUrl } : given, secrets };
}
