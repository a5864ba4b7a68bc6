import { isDeepStrictEqual } from "node:util";
import type { NetworkAccess } from "@/lib/domain/network-access";
import { InputError } from "@/lib/utils/errors";
import type { Projects } from "../projects/projects";

/**
 * Checks the saved project before each request. A run keeps the hosts and servers that it started
 * with, but turning one off must take effect at once, in every process.
 */
export function limitToProject(
  network: NetworkAccess,
  projects: Pick<Projects, "allowedNow">,
  projectId: string,
  onRefusal?: (what: string) => void,
): NetworkAccess {
  function refuse(what: string): never {
    onRefusal?.(what);
    const message = `${what} has been turned off in the project, so the request was not sent.`;
    throw Object.assign(new InputError(message), { code: "FORBIDDEN" });
  }

  return {
    ...network,
    async fetch(url, init) {
      const { origin } = new URL(url);
      const { hosts } = await projects.allowedNow(projectId);
      if (!hosts.includes(origin)) refuse(`The host ${origin}`);
      return network.fetch(url, init);
    },
    callTool: (address, call, signal) =>
      network.callTool(address, call, signal, async () => {
        const { servers } = await projects.allowedNow(projectId);
        if (!servers.some((on) => isDeepStrictEqual(on, address)))
          refuse(`The MCP server of ${call.name}`);
      }),
  };
}
