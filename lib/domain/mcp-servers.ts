import { originIn } from "./origins";
import type { McpServer, ServerAddress, Source } from "./source";

/** The command as a shell would show it, or the URL. */
export function addressText(address: ServerAddress): string {
  if ("url" in address) return address.url;
  const words = [address.command, ...address.args];
  return words.map((word) => (/^[^\s"']+$/.test(word) ? word : JSON.stringify(word))).join(" ");
}

/** What a server's secrets are bound to: its origin, or its whole command and variables. */
export function scopeOf(address: ServerAddress): string {
  if ("url" in address) return originIn(address.url) ?? "";
  const variables = Object.entries(address.env).map(([name, text]) =>
    /^\w+$/.test(name) && text === `\${${name}}` ? name : JSON.stringify(`${name}=${text}`),
  );
  const folder = address.cwd ? ` (in ${address.cwd})` : "";
  const others = variables.length > 0 ? `\nwith ${variables.sort().join(" ")}` : "";
  return `$ ${addressText(address)}${folder}${others}`;
}

/** A copy of the server's address with each text that may hold a secret changed. */
export function mapAddress(
  address: ServerAddress,
  change: (text: string) => string,
): ServerAddress {
  const each = (values: Record<string, string>): Record<string, string> =>
    Object.fromEntries(Object.entries(values).map(([name, text]) => [name, change(text)]));
  return "url" in address
    ? { url: change(address.url), headers: each(address.headers) }
    : {
        ...address,
        command: change(address.command),
        args: address.args.map(change),
        env: each(address.env),
      };
}

/** A server as a source. Its one file is the list of tools that it last gave. */
export function serverSource(id: string, server: McpServer, listing = ""): Source {
  const path = `${server.name.replace(/[^\w.-]+/g, "-")}.mcp.json`;
  return { kind: "files", id, files: [{ path, text: listing }], server };
}

/** For sources that come from elsewhere: no server is on, and no code runs outside the sandbox. */
export function withServersOff(sources: Source[]): Source[] {
  return sources.map(({ native: _, ...source }) =>
    source.server ? { ...source, server: { ...source.server, on: false, trusted: false } } : source,
  );
}
