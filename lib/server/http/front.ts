import type { IncomingMessage, ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";
import compression from "compression";
import { messageOf } from "@/lib/utils/errors";
import { type Config, isLoopback } from "../config";
import { RECORDER_PATH, type Recorder } from "../recorder/recorder";
import type { Access } from "./access";
import { securityHeaders } from "./security-headers";

export type RequestHandler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

type Middleware = (...given: [...Parameters<RequestHandler>, (error?: unknown) => void]) => void;

type Front = {
  config: Pick<Config, "accessToken" | "publicUrl">;
  access: Access;
  dev: boolean;
  isHealthy: () => Promise<boolean>;
  pages: RequestHandler;
  recorder: Pick<Recorder, "handle">;
};

/** The paths that need no session. The whole path must match, so that no dot segment or escape can lead from these to another route. */
const OPEN_PATH =
  /^\/(s(\/[\w-]+)+|_next\/static(\/(?!\.+(\/|$))[\w.~@-]+)+|sign-in|favicon\.ico|icon\.svg|robots\.txt)$/;
const SIGN_IN_BYTES = 8192;

function reply(response: ServerResponse, status: number, message: string): void {
  response.writeHead(status, { "content-type": "text/plain; charset=utf-8" }).end(`${message}\n`);
}

function redirect(response: ServerResponse, location: string): void {
  response.writeHead(303, { location }).end();
}

function hostOf(url: string): URL | undefined {
  return URL.canParse(url) ? new URL(url) : undefined;
}

/** Next answers an address that cannot be decoded with a 500, as if the fault were ours. */
function isDecodable(path: string): boolean {
  try {
    decodeURIComponent(path);
    return true;
  } catch {
    return false;
  }
}

/** If the request may come from another site's page, the message with which it is refused. */
function crossSiteProblem(
  { headers }: IncomingMessage,
  config: Front["config"],
): string | undefined {
  const asked = hostOf(`http://${headers.host ?? ""}`);
  // Without a token, any other host name could be a DNS rebinding attack.
  if (!asked || !(config.accessToken || isLoopback(asked.hostname))) {
    return "Whetstone answers only at localhost. To use another name, set WHETSTONE_ACCESS_TOKEN.";
  }
  const { origin } = headers;
  if (origin && origin !== config.publicUrl && hostOf(origin)?.host !== asked.host) {
    return "Whetstone does not accept requests from other sites. Behind a proxy, set WHETSTONE_PUBLIC_URL.";
  }
  return undefined;
}

/** Not a server action, because a page that is open to everyone would then accept every server action. */
async function signIn(
  request: IncomingMessage,
  response: ServerResponse,
  access: Access,
): Promise<void> {
  if (!(Number(request.headers["content-length"]) <= SIGN_IN_BYTES)) {
    return reply(response, 413, "That is too long for an access token.");
  }
  const form = new URLSearchParams(await text(request));
  const wanted = form.get("next") ?? "";
  const next = /^\/(?![/\\])[!-~]*$/.test(wanted) ? wanted : "/";
  const verdict = access.tryToken(form.get("token") ?? "", request.socket.remoteAddress ?? "");
  if (verdict !== "right") {
    return redirect(response, `/sign-in?${new URLSearchParams({ problem: verdict, next })}`);
  }
  const secure = request.headers.origin?.startsWith("https:") ?? false;
  response.setHeader("set-cookie", access.sessionCookie(secure));
  redirect(response, next);
}

/** Decides what reaches the pages. Every request passes through it. */
export function createFront({
  config,
  access,
  dev,
  isHealthy,
  pages,
  recorder,
}: Front): RequestHandler {
  const always = securityHeaders(dev);
  // On loopback, compressing costs more time than it saves.
  const compress = config.accessToken ? promisify(compression() as Middleware) : undefined;

  return async (request, response) => {
    const { headers, method, url = "/" } = request;
    // The token in a recorder's address is its only check, and its responses are the provider's own.
    if (url.startsWith(RECORDER_PATH)) return recorder.handle(request, response);
    const [path = ""] = url.split("?");
    const reads = method === "GET" || method === "HEAD";
    response.setHeaders(always);

    const foreign = crossSiteProblem(request, config);
    if (foreign) return reply(response, 403, foreign);
    if (!isDecodable(path)) return reply(response, 400, "This address has a broken % escape.");
    if (reads && path === "/healthz") {
      return (await isHealthy())
        ? reply(response, 200, "ok")
        : reply(response, 503, "The database does not answer.");
    }
    if (method === "POST" && path === "/sign-in") return signIn(request, response, access);

    let mayEnter: boolean;
    try {
      if (method === "POST" && path === "/sign-out") {
        response.setHeader("set-cookie", await access.signOut(headers.cookie));
        return redirect(response, "/sign-in");
      }
      mayEnter = (reads && OPEN_PATH.test(path)) || (await access.isSignedIn(headers.cookie));
    } catch (error) {
      return reply(response, 503, `The database does not answer: ${messageOf(error)}`);
    }

    if (!mayEnter) {
      const bearer = headers.authorization?.match(/^Bearer (.+)$/i)?.[1];
      if (!bearer && reads && !path.startsWith("/api/")) {
        return redirect(response, `/sign-in?${new URLSearchParams({ next: url })}`);
      }
      const verdict = bearer && access.tryToken(bearer, request.socket.remoteAddress ?? "");
      if (verdict === "blocked") {
        return reply(response, 429, "Too many wrong access tokens. Wait a minute.");
      }
      if (verdict !== "right") {
        return reply(response, 401, "Sign in, or send the access token as a bearer token.");
      }
    }

    // Next compares an action's origin with this header, which a proxy may not have set.
    if (headers.origin) headers["x-forwarded-host"] = new URL(headers.origin).host;
    await compress?.(request, response);
    await pages(request, response);
  };
}
