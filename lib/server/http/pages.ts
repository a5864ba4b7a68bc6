import { existsSync } from "node:fs";
import type { Server } from "node:http";
import { join } from "node:path";
import sirv from "sirv";
import { InputError } from "@/lib/utils/errors";
import { PACKAGE_ROOT } from "../package-root";
import type { RequestHandler } from "./front";

type Options = { dev: boolean; httpServer: Server; hostname: string; port: number };

const BUILD = join(PACKAGE_ROOT, ".next");
const ASSETS = "/_next/static";

/** The build's scripts and styles, as it compressed them. Their names change with their content. */
function withAssets(pages: RequestHandler): RequestHandler {
  const serve = sirv(join(BUILD, "static"), {
    brotli: true,
    gzip: true,
    immutable: true,
    maxAge: 365 * 24 * 3600,
    onNoMatch: (_, response) => response.writeHead(404).end(),
  });
  return async (request, response) => {
    if (!request.url?.startsWith(`${ASSETS}/`)) return pages(request, response);
    request.url = request.url.slice(ASSETS.length);
    serve(request, response);
  };
}

/** Starts Next, which serves all that is under app/ and public/. */
export async function loadPages(options: Options): Promise<RequestHandler> {
  if (!options.dev && !existsSync(join(BUILD, "BUILD_ID"))) {
    throw new InputError(`The web app is not built. Run "npm run build" in ${PACKAGE_ROOT}.`);
  }
  Object.assign(process.env, {
    NODE_ENV: options.dev ? "development" : "production",
    NEXT_TELEMETRY_DISABLED: "1",
  });
  const { default: next } = await import("next");
  const app = next({ ...options, dir: PACKAGE_ROOT });
  await app.prepare();
  return options.dev ? app.getRequestHandler() : withAssets(app.getRequestHandler());
}
