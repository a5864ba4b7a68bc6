import { createRouterClient } from "@orpc/server";
import { type Api, router } from "./api/router";
import type { CommandScope } from "./command-scope";
import type { Config } from "./config";
import { createServices, type Services } from "./services";

/** A running Whetstone. `api` calls its operations in this process, with no HTTP in between. */
export type Whetstone = Services & { api: Api };

export async function createWhetstone(config: Config, command?: CommandScope): Promise<Whetstone> {
  const services = await createServices(config, command);
  return { ...services, api: createRouterClient(router, { context: services }) };
}
