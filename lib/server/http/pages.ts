import { existsSync } from "node:fs";
import type { Server } from "node:http";
import { join } from "node:path";
import { InputError } from "@/lib/domain/input-error";
import { PACKAGE_ROOT } from "../package-root";
import type { Handler } from "./front";

/** Starts Next, which serves all that is under app/. */
export async function loadPages(options: {
  dev: boolean;
  httpServer: Server;
  hostname: string;
  port: number;
}): Promise<Handler> {
  if (!options.dev && !existsSync(join(PACKAGE_ROOT, ".next", "BUILD_ID"))) {
    throw new InputError(`The web app is not built. Run "npm run build" in ${PACKAGE_ROOT}.`);
  }
  Object.assign(process.env, {
    NODE_ENV: options.dev ? "development" : "production",
    NEXT_TELEMETRY_DISABLED: "1",
  });
  const { default: next } = await import("next");
  const app = next({ ...options, dir: PACKAGE_ROOT });
  await app.prepare();
  return app.getRequestHandler();
}
