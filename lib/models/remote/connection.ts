import { unescape as decode } from "node:querystring";
import type { ModelError, ModelSettings, Provider } from "@/lib/domain/model";
import type { Fetch } from "@/lib/domain/network-access";
import { messageOf, rootCause } from "@/lib/utils/errors";
import { parseJson, textAt } from "@/lib/utils/json";
import { classifyError } from "../classify-error";
import { endpointOf, exampleUrlOf, needsKey, originOf, PROVIDERS } from "../providers";
import { basicAuthorization, readBaseUrl } from "./base-url";

/** The credentials for the endpoint's origin, which the caller looks up, and the `fetch` to send them with. */
export type ModelAuth = Credentials & { urlSecrets?: Map<string, string>; fetch: Fetch };

export type Credentials = {
  apiKey?: string;
  /** The key is a token, which goes in `Authorization` whatever the provider's header for keys. */
  isToken?: boolean;
  /** Such as the organization that pays. */
  headers?: Record<string, string>;
  /** With no key, gives the headers that a cloud's own credentials add. It throws if it finds none. */
  sign?: (request: { url: string; body: string }) => Promise<Record<string, string>>;
};

export type ModelConnection = {
  endpoint: string;
  /** Adds the key and sends the request. Any failure is returned as a classified error. */
  send: (url: string, init: SendOptions) => Promise<Response | ModelError>;
};
type SendOptions = Omit<RequestInit, "headers"> & { headers?: Record<string, string> };

const ERROR_BODY_BYTES = 1024 * 1024;
const KEY_HEADER_OF: Partial<Record<Provider, string>> = {
  anthropic: "x-api-key",
  azure: "api-key",
  google: "x-goog-api-key",
  vertex: "x-goog-api-key",
};
const KEY_HEADERS = ["authorization", ...Object.values(KEY_HEADER_OF)];

export function isModelError<Other extends object>(value: Other | ModelError): value is ModelError {
  return "retryable" in value;
}

export function connect(settings: ModelSettings, auth: ModelAuth): ModelConnection | ModelError {
  const baseUrl = endpointOf(settings);
  if (!baseUrl) {
    return fatalError(`This provider needs a base URL, such as ${exampleUrlOf(settings)}.`);
  }
  const origin = originOf(settings);
  if (!origin) return fatalError("The base URL is not an http or https address.");
  const { endpoint, complete, authorization, missing } = readBaseUrl(baseUrl, auth.urlSecrets);
  if (missing) {
    return fatalError(
      `The base URL names the secret \`${missing}\`, which is not set for ${origin}. Enter the whole base URL again.`,
      "auth",
    );
  }
  const key = auth.apiKey?.trim();
  if (!key && needsKey(settings)) return fatalError(noKeyMessage(settings), "auth");
  if (key && /[^ -~]/.test(key)) {
    return fatalError(
      `The key for ${origin} contains characters that are not valid in a key. Enter it again.`,
      "auth",
    );
  }
  const credentials = key ? keyHeader(settings, key, auth.isToken) : {};
  if (authorization && credentials.authorization) {
    return fatalError(
      `The base URL's login and the key for ${origin} both need the Authorization header. Remove one of them.`,
      "auth",
    );
  }
  if (authorization) credentials.authorization = authorization;

  async function signedHeaders(
    url: string,
    { body }: SendOptions,
  ): Promise<Record<string, string> | ModelError> {
    if (!auth.sign || key || authorization) return {};
    return auth
      .sign({ url, body: String(body ?? "") })
      .catch((error) => fatalError(messageOf(error), "auth"));
  }

  async function send(url: string, init: SendOptions): Promise<Response | ModelError> {
    const others = Object.entries(init.headers ?? {}).filter(
      ([name]) => !KEY_HEADERS.includes(name.toLowerCase()),
    );
    const signed = await signedHeaders(complete(url), init);
    if (isModelError(signed)) return signed;
    const headers = { ...Object.fromEntries(others), ...auth.headers, ...credentials, ...signed };
    try {
      // A redirect could carry the key to another origin, so none is followed.
      const response = await auth.fetch(complete(url), { ...init, headers, redirect: "manual" });
      if (response.ok && !isWebPage(response)) return response;
      const error = await readError(response, url);
      if (signed.authorization) return { ...error, message: maskSigned(error.message, signed) };
      if (error.kind !== "auth" || key || authorization) return error;
      return { ...error, message: `${noKeyMessage(settings)} The server said: ${error.message}` };
    } catch (error) {
      return describeNetworkError(settings, error);
    }
  }
  return { endpoint, send };
}

/** Providers quote a key that they reject, and error messages are stored and shared. */
export function maskKey(
  text: string,
  { apiKey = "", urlSecrets = new Map() }: Omit<ModelAuth, "fetch">,
): string {
  const inUrl = [...urlSecrets.values()].flatMap((secret: string) => [
    secret,
    decode(secret),
    basicAuthorization(secret).replace("Basic ", ""),
    // The password of a login.
    decode(secret.slice(secret.indexOf(":") + 1)),
  ]);
  return (
    [apiKey.trim(), ...inUrl]
      // Local servers accept dummy keys such as "x", which would also match ordinary words.
      .filter((key) => key.length >= 6)
      .reduce((rest, key) => rest.replaceAll(key, "[key hidden]"), text)
  );
}

/** When AWS rejects a signature, it quotes the request's headers, the session token among them. */
function maskSigned(text: string, signed: Record<string, string>): string {
  const tokens = [signed["x-amz-security-token"], signed.authorization?.replace(/^Bearer /, "")];
  return tokens.reduce<string>((rest, apiKey) => maskKey(rest, { apiKey }), text);
}

function keyHeader(
  { provider }: ModelSettings,
  key: string,
  isToken = false,
): Record<string, string> {
  const name = !isToken && KEY_HEADER_OF[provider];
  return name ? { [name]: key } : { authorization: `Bearer ${key}` };
}

function noKeyMessage(settings: ModelSettings): string {
  const { keyVariable } = PROVIDERS[settings.provider];
  const inShell =
    keyVariable && needsKey(settings)
      ? `set ${keyVariable}`
      : "pass `--api-key-env` on the command line";
  return `There is no key for ${originOf(settings)}. Add one in the model picker, or ${inShell}.`;
}

/** The body of an error may never end, so only its start is read. */
function truncateBody({ body }: Response): Response {
  let bytes = 0;
  const cut = new TransformStream<Uint8Array, Uint8Array>({
    transform(piece, controller) {
      controller.enqueue(piece);
      bytes += piece.length;
      if (bytes > ERROR_BODY_BYTES) controller.terminate();
    },
  });
  return new Response(body?.pipeThrough(cut));
}

function isWebPage({ headers }: Response): boolean {
  return headers.get("content-type")?.includes("text/html") ?? false;
}

async function readError(response: Response, url: string): Promise<ModelError> {
  const { status, headers } = response;
  const text = await truncateBody(response).text();
  const location = status >= 300 && status < 400 && headers.get("location");
  const redirect = `${url} redirects to ${location}. Change the base URL to match.`;
  if (location) return { ...fatalError(redirect), status };
  const checkUrl = "Check the base URL: it usually ends in /v1.";
  if (response.ok)
    return fatalError(`${url} is a web page, not a model API. ${checkUrl}`, "not-found");
  const body = isWebPage(response) ? undefined : (parseJson(text) ?? text);
  const error = classifyError({ status, headers, body });
  if (error.kind !== "not-found" || /model/i.test(error.message)) return error;
  return { ...error, message: `${error.message} (${url}). ${checkUrl}` };
}

function describeNetworkError(settings: ModelSettings, error: unknown): ModelError {
  const root = rootCause(error);
  const code = textAt(root, "code");
  const { startHint } = PROVIDERS[settings.provider];
  if (code === "FORBIDDEN") return fatalError(messageOf(root));
  const advice = `Check the base URL and that the server is up.${startHint ? ` ${startHint}` : ""}`;
  return {
    kind: "network",
    message: `Could not reach ${endpointOf(settings)} (${messageOf(root).trim() || code}). ${advice}`,
    // A retry cannot fix an unknown host name or a bad certificate.
    retryable: !/ENOTFOUND|CERT|SSL|TLS|EPROTO/.test(code),
  };
}

export function fatalError(message: string, kind: ModelError["kind"] = "bad-request"): ModelError {
  return { kind, message, retryable: false };
}
