import { unescape as decode } from "node:querystring";
import type { ModelError, ModelSettings } from "@/lib/domain/model";
import type { Fetch } from "@/lib/domain/network-access";
import { messageOf, rootCause } from "@/lib/utils/errors";
import { parseJson } from "@/lib/utils/json";
import { classifyError } from "../classify-error";
import { endpointOf, needsKey, originOf, PROVIDERS } from "../providers";
import { basicAuthorization, readBaseUrl } from "./base-url";

/** The caller finds the key that is bound to the endpoint's origin; nothing here looks for one. */
export type Access = { apiKey?: string; urlSecrets?: Map<string, string>; fetch: Fetch };

export type Connection = {
  endpoint: string;
  /** Adds the key. Whatever is not a successful answer comes back as a classified error. */
  send: (url: string, init: Sending) => Promise<Response | ModelError>;
};
type Sending = Omit<RequestInit, "headers"> & { headers?: Record<string, string> };

const ERROR_BODY_BYTES = 1024 * 1024;
const KEY_HEADERS = ["authorization", "x-api-key", "x-goog-api-key"];

export function isModelError<Other extends object>(value: Other | ModelError): value is ModelError {
  return "retryable" in value;
}

export function connect(settings: ModelSettings, access: Access): Connection | ModelError {
  const baseUrl = endpointOf(settings);
  if (!baseUrl) {
    return refusal("This provider needs a base URL, such as http://127.0.0.1:8000/v1.");
  }
  const origin = originOf(settings);
  if (!origin) return refusal("The base URL is not an http or https address.");
  const { endpoint, complete, authorization, missing } = readBaseUrl(baseUrl, access.urlSecrets);
  if (missing) {
    return refusal(
      `The base URL names the secret \`${missing}\`, which is not set for ${origin}. Enter the whole base URL again.`,
      "auth",
    );
  }
  const key = access.apiKey?.trim();
  if (!key && needsKey(settings)) return refusal(noKeyAdvice(settings), "auth");
  if (key && /[^ -~]/.test(key)) {
    return refusal(
      `The key for ${origin} holds characters that no key has. Enter it again.`,
      "auth",
    );
  }
  const credentials = key ? keyHeader(settings, key) : {};
  if (authorization && credentials.authorization) {
    return refusal(
      `The base URL's login and the key for ${origin} both need the Authorization header. Remove one of them.`,
      "auth",
    );
  }
  if (authorization) credentials.authorization = authorization;

  async function send(url: string, init: Sending): Promise<Response | ModelError> {
    const others = Object.entries(init.headers ?? {}).filter(
      ([name]) => !KEY_HEADERS.includes(name.toLowerCase()),
    );
    const headers = { ...Object.fromEntries(others), ...credentials };
    try {
      // A redirect could carry the key to another origin, so none is followed.
      const response = await access.fetch(complete(url), { ...init, headers, redirect: "manual" });
      const isPage = response.headers.get("content-type")?.includes("text/html") ?? false;
      if (response.ok && !isPage) return response;
      const error = explain(response, await openingOf(response).text(), url, isPage);
      if (error.kind !== "auth" || key || authorization) return error;
      return { ...error, message: `${noKeyAdvice(settings)} The server said: ${error.message}` };
    } catch (error) {
      return unreachable(settings, error);
    }
  }
  return { endpoint, send };
}

/** Providers quote a key that they refuse, and an error's message is stored and shared. */
export function maskKey(text: string, { apiKey = "", urlSecrets = new Map() }: Access): string {
  const inUrl = [...urlSecrets.values()].flatMap((secret: string) => [
    secret,
    decode(secret),
    basicAuthorization(secret).replace("Basic ", ""),
    // The password of a login.
    decode(secret.slice(secret.indexOf(":") + 1)),
  ]);
  return (
    [apiKey.trim(), ...inUrl]
      // Local servers take stand-ins such as "x", which would match ordinary words.
      .filter((key) => key.length >= 6)
      .reduce((rest, key) => rest.replaceAll(key, "[key hidden]"), text)
  );
}

function keyHeader({ provider }: ModelSettings, key: string): Record<string, string> {
  if (provider === "anthropic") return { "x-api-key": key };
  if (provider === "google") return { "x-goog-api-key": key };
  return { authorization: `Bearer ${key}` };
}

function noKeyAdvice(settings: ModelSettings): string {
  const { keyVariable } = PROVIDERS[settings.provider];
  const inShell =
    keyVariable && needsKey(settings)
      ? `set ${keyVariable}`
      : "give the command line `--api-key-env`";
  return `There is no key for ${originOf(settings)}. Add one in the model picker, or ${inShell}.`;
}

/** An error's body may never end, so only its opening is read. */
function openingOf({ body }: Response): Response {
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

function explain(response: Response, text: string, url: string, isPage: boolean): ModelError {
  const { status, headers } = response;
  const location = headers.get("location");
  if (location && status >= 300 && status < 400) {
    return { ...refusal(`${url} redirects to ${location}. Change the base URL to match.`), status };
  }
  const checkUrl = "Check the base URL: it usually ends in /v1.";
  if (response.ok)
    return refusal(`${url} is a web page, not a model API. ${checkUrl}`, "not-found");
  const body = isPage ? undefined : (parseJson(text) ?? text);
  const error = classifyError({ status, headers, body });
  if (error.kind !== "not-found" || /model/i.test(error.message)) return error;
  return { ...error, message: `${error.message} (${url}). ${checkUrl}` };
}

function unreachable(settings: ModelSettings, error: unknown): ModelError {
  const root = rootCause(error);
  const code = root instanceof Error && "code" in root ? String(root.code) : "";
  const { startHint } = PROVIDERS[settings.provider];
  if (code === "FORBIDDEN") return refusal(messageOf(root));
  const advice = `Check the base URL and that the server is up.${startHint ? ` ${startHint}` : ""}`;
  return {
    kind: "network",
    message: `Could not reach ${endpointOf(settings)} (${messageOf(root).trim() || code}). ${advice}`,
    // Waiting mends neither a name that does not exist nor a bad certificate.
    retryable: !/ENOTFOUND|CERT|SSL|TLS|EPROTO/.test(code),
  };
}

export function refusal(message: string, kind: ModelError["kind"] = "bad-request"): ModelError {
  return { kind, message, retryable: false };
}
