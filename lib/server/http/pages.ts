import { existsSync, readFileSync } from "node:fs";
import type { Server } from "node:http";
import { createRequire } from "node:module";
import { join } from "node:path";
import sirv from "sirv";
import { InputError } from "@/lib/utils/errors";
import { PACKAGE_ROOT } from "../package-root";
import type { Handler } from "./front";

type Options = { dev: boolean; httpServer: Server; hostname: string; port: number };
type PageServer = typeof import("next/dist/server/next-server");
type HeaderFilter = typeof import("next/dist/server/lib/server-ipc/utils");

const BUILD = join(PACKAGE_ROOT, ".next");
const ASSETS = "/_next/static";

/** The build's scripts and styles, as it compressed them. Their names change with their content. */
function withAssets(pages: Handler): Handler {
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

/**
 * Next's page server alone, without the router that `next start` puts in front, which is slow to
 * load. These paths are no public API, so package.json pins Next's version.
 */
async function builtPages(options: Options): Promise<Handler> {
  if (!existsSync(join(BUILD, "BUILD_ID"))) {
    throw new InputError(`The web app is not built. Run "npm run build" in ${PACKAGE_ROOT}.`);
  }
  const load = createRequire(import.meta.url);
  const runtime: PageServer = load("next/dist/server/next-server");
  const { filterInternalHeaders }: HeaderFilter = load("next/dist/server/lib/server-ipc/utils");
  // biome-ignore lint/plugin: Next wrote this file for itself.
  const { config } = JSON.parse(readFileSync(join(BUILD, "required-server-files.json"), "utf8"));
  const server = new runtime.default({ ...options, conf: config, dir: PACKAGE_ROOT });
  await server.prepare();
  const handle = server.getRequestHandler();
  return withAssets(async (request, response) => {
    filterInternalHeaders(request.headers);
    await handle(request, response);
  });
}

async function devPages(options: Options): Promise<Handler> {
  const { default: next } = await import("next");
  const app = next({ ...options, dir: PACKAGE_ROOT });
  await app.prepare();
  return app.getRequestHandler();
}

/** Starts Next, which serves all that is under app/. */
export function loadPages(options: Options): Promise<Handler> {
  Object.assign(process.env, {
    NODE_ENV: options.dev ? "development" : "production",
    NEXT_TELEMETRY_DISABLED: "1",
  });
  return options.dev ? devPages(options) : builtPages(options);
}
